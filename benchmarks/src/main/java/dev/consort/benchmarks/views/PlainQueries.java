package dev.consort.benchmarks.views;

import dev.consort.benchmarks.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB alone, over a copy of a closed project's rows, so that it can take turns with Consort. */
final class PlainQueries implements AutoCloseable {
  private final Path copy;
  private final Connection database;

  PlainQueries(Path project) throws IOException, SQLException {
    Path original = project.resolve(".consort/consort.duckdb");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + original);
        Statement statement = connection.createStatement()) {
      statement.execute("CHECKPOINT");
    }
    copy =
        Files.copy(
            original, Files.createTempDirectory(project, ".plain").resolve("consort.duckdb"));
    database = DriverManager.getConnection("jdbc:duckdb:" + copy);
  }

  /** The time that it takes to store a query's rows. */
  double millis(String query) throws Exception {
    try (Statement statement = database.createStatement()) {
      return Timing.millis(() -> statement.execute("CREATE OR REPLACE TABLE plain AS " + query));
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    database.close();
    Files.delete(copy);
  }
}
