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

  <artifactId>beam-cdc-transform</artifactId>
  <description>The rule language, its evaluator, the change model and their PTransforms.</description>

  <dependencies>
    <!-- Jackson comes with it. If we declared Jackson, our version could displace the runner's. -->
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-sdks-java-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <!-- FETCH_CONTENT must choose the addresses it connects to, which the JDK's client cannot. -->
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <!-- The UDF interface, which UDF jars expect to be provided. It brings no Flink. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-cdc-common</artifactId>
    </dependency>
    <!-- Flink CDC's Variant reads and writes JSON with it. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-shaded-jackson</artifactId>
    </dependency>
    <!-- For the test kit's matchers. Whoever uses PAssert has it already. -->
    <dependency>
      <groupId>org.hamcrest</groupId>
      <artifactId>hamcrest</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-sdks-java-extensions-avro</artifactId>
      <version>${beam.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
        <version>${antlr.version}</version>
        <configuration>
          <listener>false</listener>
          <visitor>false</visitor>
          <treatWarningsAsErrors>true</treatWarningsAsErrors>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>antlr4</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <!-- FAKE's results depend on these lists, so the version must stay. They are copied into our
           own package, where a project's own Datafaker cannot take their place. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>word-lists</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>net.datafaker</groupId>
                  <artifactId>datafaker</artifactId>
                  <version>2.7.0</version>
                  <overWrite>true</overWrite>
                  <includes>en/address.yml,en/company.yml,en/name.yml</includes>
                  <outputDirectory>${project.build.outputDirectory}/dev/beamcdc/function/mask</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- This jar holds the relocated libraries for every module. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <artifactSet>
            <includes>
              <include>com.google.guava:guava</include>
              <include>com.google.guava:failureaccess</include>
              <include>org.antlr:antlr4-runtime</include>
              <include>org.bouncycastle:bcprov-jdk18on</include>
            </includes>
          </artifactSet>
          <filters>
            <filter>
              <artifact>com.google.guava:*</artifact>
              <includes>
                <include>com/**</include>
              </includes>
            </filter>
            <filter>
              <artifact>org.antlr:*</artifact>
              <includes>
                <include>org/**</include>
              </includes>
            </filter>
            <!-- FF1 and what it uses. bin/test-install runs it from the jar. -->
            <filter>
              <artifact>org.bouncycastle:*</artifact>
              <includes>
                <include>org/bouncycastle/crypto/*.class</include>
                <include>org/bouncycastle/crypto/fpe/*.class</include>
                <include>org/bouncycastle/crypto/params/FPEParameters.class</include>
                <include>org/bouncycastle/crypto/params/KeyParameter.class</include>
                <include>org/bouncycastle/crypto/util/RadixConverter.class</include>
                <include>org/bouncycastle/util/*.class</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
