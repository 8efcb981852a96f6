<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weir-placement</artifactId>
  <description>Plans for simulated networks, and compares placements with the optimum</description>

  <dependencies>
    <dependency>
      <groupId>org.weir</groupId>
      <artifactId>weir-planner</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.ortools</groupId>
      <artifactId>ortools-java</artifactId>
      <version>9.9.3963</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>com.google.ortools</groupId>
          <artifactId>ortools-darwin-x86-64</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.ortools</groupId>
          <artifactId>ortools-darwin-aarch64</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.ortools</groupId>
          <artifactId>ortools-win32-x86-64</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
