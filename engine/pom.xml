<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.consort</groupId>
    <artifactId>consort</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>consort-engine</artifactId>

  <properties>
    <junixsocket.version>2.10.1</junixsocket.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-algebra</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <!-- The driver reaches Unix sockets through these two, which load only then. -->
    <dependency>
      <groupId>com.kohlschutter.junixsocket</groupId>
      <artifactId>junixsocket-common</artifactId>
      <version>${junixsocket.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.kohlschutter.junixsocket</groupId>
      <artifactId>junixsocket-native-common</artifactId>
      <version>${junixsocket.version}</version>
      <scope>runtime</scope>
    </dependency>
    <!-- The driver's classes name these annotations, and the compiler warns without them. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
    </dependency>
    <dependency>
      <groupId>dev.consort</groupId>
      <artifactId>consort-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The Spark engine runs some of these tests. -->
    <profile>
      <id>spark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
