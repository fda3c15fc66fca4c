<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-sources</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-broker</artifactId>
      <exclusions>
        <!-- XML sources run on the broker's own engine. -->
        <exclusion>
          <groupId>net.sf.saxon</groupId>
          <artifactId>Saxon-HE</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
      <version>2.2.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-format-structures</artifactId>
      <version>1.18.2</version>
      <exclusions>
        <exclusion>
          <groupId>javax.annotation</groupId>
          <artifactId>javax.annotation-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
