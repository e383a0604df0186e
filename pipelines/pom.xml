<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.beamcdc</groupId>
    <artifactId>beam-cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beam-cdc-pipelines</artifactId>
  <packaging>pom</packaging>
  <description>Programs built on the library.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <modules>
    <module>launcher</module>
  </modules>

  <profiles>
    <!-- They download Beam SQL and Flink CDC, so only bin/bench and bin/test build them. -->
    <profile>
      <id>benchmarks</id>
      <modules>
        <module>benchmarks</module>
        <module>benchmarks-beam-sql</module>
        <module>benchmarks-flink-cdc</module>
        <module>benchmarks-live</module>
      </modules>
    </profile>
    <!-- It downloads IcebergIO and BigQueryIO, so only bin/test builds it. -->
    <profile>
      <id>beam-sinks</id>
      <modules>
        <module>beam-sinks</module>
      </modules>
    </profile>
    <!-- The jar is large and slow to make, so only -Pjob-jar does. -->
    <profile>
      <id>job-jar</id>
      <modules>
        <module>job-jar</module>
      </modules>
    </profile>
  </profiles>
</project>
