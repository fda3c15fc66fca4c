package dev.consort.benchmarks.views;

import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;

/** What a view costs without Consort, and whether Consort's rows are right. */
final class PlainQueries {
  private PlainQueries() {}

  /** Stores a query's rows in the database of a closed project, by DuckDB alone. */
  static double medianMillis(Path project, String query, int runs) throws Exception {
    String url = "jdbc:duckdb:" + project.resolve(".consort/consort.duckdb");
    try (Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement()) {
      Timing.Work store = () -> statement.execute("CREATE OR REPLACE TABLE plain AS " + query);
      double millis = Timing.mediansInTurn(1, runs, store)[0];
      statement.execute("DROP TABLE plain");
      return millis;
    }
  }

  static void requireVerified(Project project) {
    if (!project.verify((relation, change) -> System.err.println(change))) {
      throw new IllegalStateException("the maintained rows differ from a fresh build's");
    }
  }
}
