<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, since the launcher runs it alone. Its version is Spark's. -->
  <groupId>dev.consort</groupId>
  <artifactId>consort-spark-libraries</artifactId>
  <version>4.1.4</version>
  <packaging>pom</packaging>

  <properties>
    <beside.spark>org.apache.iceberg</beside.spark>
    <hadoop.version>3.4.3</hadoop.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Spark's own Hadoop 3.4.2 fails on Java 24 and later. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <version>1.12.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- What the launcher runs on first use. The folder `jars` is enough to start a cluster. -->
    <profile>
      <id>fetch</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <id>spark</id>
                <phase>validate</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <excludeGroupIds>${beside.spark}</excludeGroupIds>
                  <outputDirectory>jars</outputDirectory>
                </configuration>
              </execution>
              <execution>
                <id>extra</id>
                <phase>validate</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeGroupIds>${beside.spark}</includeGroupIds>
                  <outputDirectory>extra</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
