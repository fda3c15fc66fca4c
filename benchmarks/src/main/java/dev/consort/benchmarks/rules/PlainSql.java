package dev.consort.benchmarks.rules;

import dev.consort.benchmarks.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** Runs statements on a DuckDB file with nothing of Consort around them, here or in a new JVM. */
public final class PlainSql {
  private PlainSql() {}

  /** Takes the database's file, then the statements. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = open(Path.of(arguments[0]))) {
      run(connection, Arrays.asList(arguments).subList(1, arguments.length));
    }
  }

  /** With the one setting by which Consort makes DuckDB faster. */
  static Connection open(Path database) throws SQLException {
    Properties options = new Properties();
    options.setProperty("preserve_insertion_order", "false");
    return DriverManager.getConnection("jdbc:duckdb:" + database, options);
  }

  static void run(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static long count(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT count(*) FROM " + table)) {
      result.next();
      return result.getLong(1);
    }
  }

  /** With the launcher's JVM options, and its DuckDB, whose native library is already unpacked. */
  static void runInNewProcess(Path database, List<String> statements)
      throws IOException, InterruptedException {
    Path home = Checkout.launcherHome();
    Path driver;
    try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
      driver =
          jars.filter(jar -> jar.getFileName().toString().matches("duckdb.*\\.jar"))
              .findFirst()
              .orElseThrow();
    }
    String classes = Checkout.ROOT.resolve("benchmarks/target/launcher/classes").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + home.resolve("bin/jvm.options"),
                "-XX:+UseSerialGC",
                "-cp",
                classes + File.pathSeparator + driver,
                PlainSql.class.getName(),
                database.toString()));
    command.addAll(statements);
    Checkout.run(new ProcessBuilder(command));
  }

  static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }
}
