<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-engine-spark</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-spark-libraries</artifactId>
      <version>4.1.4</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-project</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-project</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.options} -Xmx2g -Xmn512m
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</argLine>
          <!-- The project's tests find their files from here. -->
          <workingDirectory>${project.basedir}/../project</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
