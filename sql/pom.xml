<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-sql</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-algebra</artifactId>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
