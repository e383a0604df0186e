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

  <artifactId>beam-cdc-launcher</artifactId>
  <description>The beam-cdc command, which turns a YAML file into a Beam pipeline and runs it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-transform</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-runners-config</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-io-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-io-files</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-io-debezium</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-model-openai</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-model-local</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-io-kafka</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.beamcdc</groupId>
      <artifactId>beam-cdc-test-databases</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-runners-direct-java</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- ScalarFunction, which Flink SQL UDFs extend. Its version is the Flink runner's. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-common</artifactId>
      <version>${flink.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>beam-cdc-launcher</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Debezium cannot start in Turkish, in which other modules are tested. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx2g -Duser.timezone=Pacific/Chatham -Duser.language=de -Dfile.encoding=ISO-8859-9</argLine>
          <excludes>
            <exclude>DataflowTest</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- bin/beam-cdc starts Java with this class path. -->
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
          <!-- Tests compile UDFs against these, to show that old jars run. -->
          <execution>
            <id>old-udf-interfaces</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <outputDirectory>${project.build.directory}/udf-interfaces</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.flink</groupId>
                  <artifactId>flink-cdc-common</artifactId>
                  <version>3.2.1</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.flink</groupId>
                  <artifactId>flink-table-common</artifactId>
                  <version>1.20.3</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>dataflow</id>
      <dependencies>
        <!-- It brings the file system for gs:// paths. -->
        <dependency>
          <groupId>org.apache.beam</groupId>
          <artifactId>beam-runners-google-cloud-dataflow-java</artifactId>
          <version>${beam.version}</version>
          <scope>runtime</scope>
        </dependency>
        <!-- The runner's options need it, and the parent keeps it to tests. -->
        <dependency>
          <groupId>org.hamcrest</groupId>
          <artifactId>hamcrest</artifactId>
          <scope>runtime</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- The other tests do not keep Google's libraries from its servers. -->
              <includes>
                <include>DataflowTest</include>
              </includes>
              <excludes combine.self="override"/>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <!-- DataflowTest starts the launcher with the jars that users have, and no others. -->
              <execution>
                <id>class-path-for-tests</id>
                <phase>generate-test-resources</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/test-classpath</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
