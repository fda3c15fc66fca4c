package dev.consort.benchmarks.rules;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The classic algorithm by hand: delete all that followed from the edges, and put back what still
 * holds.
 */
final class DeleteAndRederive implements AutoCloseable {
  private final Connection connection;

  /** Starts from the rows of a closed project. */
  DeleteAndRederive(Path project) throws SQLException {
    connection = PlainSql.open(project.resolve("plain.duckdb"));
    PlainSql.run(
        connection,
        List.of(
            "ATTACH "
                + PlainSql.literal(project.resolve(".consort/consort.duckdb"))
                + " AS built (READ_ONLY)",
            "CREATE TABLE edge AS FROM built.main.edge",
            "CREATE TABLE path AS FROM built.main.path ORDER BY a",
            "DETACH built",
            "CHECKPOINT"));
  }

  void delete(List<Graph.Edge> edges) throws SQLException {
    String values =
        edges.stream()
            .map(edge -> "('" + edge.from() + "', '" + edge.to() + "')")
            .collect(Collectors.joining(", "));
    PlainSql.run(
        connection,
        List.of(
            "BEGIN",
            "CREATE OR REPLACE TEMP TABLE cut AS FROM (VALUES " + values + ") cut(a, b)",
            """
            CREATE OR REPLACE TEMP TABLE doomed AS WITH RECURSIVE d(a, b) AS (
              (FROM cut UNION SELECT path.a, cut.b FROM path JOIN cut ON path.b = cut.a)
              UNION SELECT d.a, edge.b FROM d JOIN edge ON d.b = edge.a) FROM d""",
            "DELETE FROM edge USING cut WHERE edge.a = cut.a AND edge.b = cut.b",
            "DELETE FROM path USING doomed WHERE path.a = doomed.a AND path.b = doomed.b",
            """
            INSERT INTO path WITH RECURSIVE r(a, b) AS (
              (FROM edge SEMI JOIN doomed USING (a, b)
               UNION SELECT doomed.a, doomed.b FROM doomed
                 JOIN edge ON edge.b = doomed.b JOIN path ON path.a = doomed.a AND path.b = edge.a)
              UNION SELECT r.a, edge.b FROM r JOIN edge ON r.b = edge.a
                SEMI JOIN doomed ON doomed.a = r.a AND doomed.b = edge.b) FROM r""",
            "COMMIT"));
  }

  long rows() throws SQLException {
    return PlainSql.count(connection, "path");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
