<?xml version="1.0" encoding="UTF-8"?>
<app name="org.weir" origin="Weir" version="${project.version}" title="Weir"
     category="Traffic Engineering" features="weir"
     featuresRepo="mvn:org.weir/weir-oar/${project.version}/xml/features">
  <description>Complex event processing inside the switch.</description>
</app>
