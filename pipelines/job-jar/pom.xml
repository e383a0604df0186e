<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.beamcdc</groupId>
    <artifactId>beam-cdc-pipelines</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beam-cdc-job-jar</artifactId>
  <description>The launcher and all that it needs in one jar, for a Flink cluster.</description>

  <dependencies>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/beamcdc-job.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <!-- A cluster has these, and its own copies would win anyway. -->
                <excludes>
                  <exclude>org.apache.flink:flink-clients</exclude>
                  <exclude>org.apache.flink:flink-core*</exclude>
                  <exclude>org.apache.flink:flink-datastream*</exclude>
                  <exclude>org.apache.flink:flink-*-fs</exclude>
                  <exclude>org.apache.flink:flink-rpc-*</exclude>
                  <exclude>org.apache.flink:flink-runtime</exclude>
                  <exclude>org.apache.flink:flink-shaded-*</exclude>
                  <exclude>org.apache.flink:flink-statebackend-*</exclude>
                  <exclude>org.apache.flink:flink-streaming-java</exclude>
                  <exclude>com.ververica:frocksdbjni</exclude>
                  <exclude>org.slf4j:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <!-- These speak for one jar, and would be false of the whole. -->
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <!-- Sources, sinks, formats, models and Beam's file systems are found by these lists. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.beamcdc.launcher.BeamCdc</mainClass>
                  <manifestEntries>
                    <Specification-Version>${project.version}</Specification-Version>
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
