<?xml version="1.0" encoding="UTF-8"?>
<features xmlns="http://karaf.apache.org/xmlns/features/v1.2.0" name="weir-${project.version}">
  <feature name="weir" version="${project.version}">
    <!-- Without these, a user who may only look could run every command. -->
    <config name="org.apache.karaf.command.acl.weir">
      apply = admin
      remove = admin
    </config>
    <feature>onos-api</feature>
    <bundle>mvn:org.weir/weir-api/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-core/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-web/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-karaf/${project.version}</bundle>
  </feature>
</features>
