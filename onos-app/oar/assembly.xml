<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>oar</id>
  <formats>
    <format>zip</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>app.xml</source>
      <filtered>true</filtered>
    </file>
    <file>
      <source>features.xml</source>
      <outputDirectory>m2/org/weir/weir-oar/${project.version}</outputDirectory>
      <destName>weir-oar-${project.version}-features.xml</destName>
      <filtered>true</filtered>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveDependencies>false</useTransitiveDependencies>
      <outputDirectory>m2/org/weir</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}/${artifact.version}/${artifact.artifactId}-${artifact.version}.jar</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
</assembly>
