<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-project</artifactId>

  <dependencies>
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
      <artifactId>consort-planner</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
      <version>2.2.0</version>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
