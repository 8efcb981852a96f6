<?xml version="1.0" encoding="UTF-8"?>
<features xmlns="http://karaf.apache.org/xmlns/features/v1.2.0" name="weir-${project.version}">
  <feature name="weir" version="${project.version}">
    <!-- Without this, a user who may only look could run every command. -->
    <config name="org.apache.karaf.command.acl.weir">
      * = admin
      actions = viewer, admin
      explain = viewer, admin
      export = viewer, admin
      list = viewer, admin
      moves = viewer, admin
      notices = viewer, admin
      processors = viewer, admin
      rules = viewer, admin
      show = viewer, admin
      slices = viewer, admin
      stats = viewer, admin
      switches = viewer, admin
      tail = viewer, admin
      top = viewer, admin
      trace = viewer, admin
      tunnels = viewer, admin
    </config>
    <feature>onos-api</feature>
    <bundle>mvn:org.weir/weir-api/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-core/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-gui/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-web/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-host-meta/${project.version}</bundle>
    <bundle>mvn:org.weir/weir-karaf/${project.version}</bundle>
  </feature>
</features>
