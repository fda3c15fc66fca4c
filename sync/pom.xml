<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-sync</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-rules</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-sources</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
