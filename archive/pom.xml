<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- The zip. It is a module of its own so that cli and engine-spark need not wait for each other. -->
  <artifactId>consort-archive</artifactId>
  <packaging>pom</packaging>

  <properties>
    <spark.engine>${project.build.directory}/none</spark.engine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-cli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>assembly.xml</descriptor>
              </descriptors>
              <outputDirectory>${project.basedir}/../cli/target</outputDirectory>
              <finalName>consort-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark</id>
      <properties>
        <spark.engine>${project.basedir}/../engine-spark/target/classes</spark.engine>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.consort</groupId>
          <artifactId>consort-engine-spark</artifactId>
          <version>${project.version}</version>
          <scope>provided</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
