<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sparrow</groupId>
    <artifactId>sparrow</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sparrow-runtime</artifactId>
  <description>The API for training inside a Java program</description>

  <dependencies>
    <dependency>
      <groupId>dev.sparrow</groupId>
      <artifactId>sparrow-actors</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sparrow</groupId>
      <artifactId>sparrow-data</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sparrow</groupId>
      <artifactId>sparrow-store</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sparrow</groupId>
      <artifactId>sparrow-gpu</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.basedir}/..</directory>
        <targetPath>dev/sparrow/runtime/internal/process</targetPath>
        <includes>
          <include>jvm.options</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <configuration>
          <sources>
            <source>../actors/src/test/shared</source>
            <source>src/test/shared</source>
          </sources>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
