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

  <artifactId>beam-cdc-runners-config</artifactId>
  <description>The runners, and a profile of options for each way to run a pipeline.</description>

  <dependencies>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-transform</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-sdks-java-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-runners-direct-java</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>${flink.runner}</artifactId>
      <version>${beam.version}</version>
      <exclusions>
        <!-- A hundred jars of Google Cloud clients that a Flink job does not use. -->
        <exclusion>
          <groupId>org.apache.beam</groupId>
          <artifactId>beam-sdks-java-extensions-google-cloud-platform-core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-statebackend-rocksdb</artifactId>
      <version>${flink.version}</version>
    </dependency>
  </dependencies>
</project>
