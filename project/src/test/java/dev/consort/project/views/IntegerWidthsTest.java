package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An integer expression has PostgreSQL's value, or fails in PostgreSQL's words. */
class IntegerWidthsTest {
  private static final String TABLE =
      "CREATE TABLE t (s smallint, i integer, least integer, b bigint);";
  private static final String FUNCTION =
      "CREATE FUNCTION twice(n bigint) RETURNS bigint LANGUAGE sql RETURN n * 2;";

  /** Each is separated from the next by a bar or a line break. */
  private static final String EXPRESSIONS =
      """
      i + 1 | i + 0 | i + s | i + b | i + '1' | i * 2 / 2 | i + 1::bigint | 1::bigint * 1 * i * 2 | i + (2147483648 - 1)
      s + s | s + 1 | s * s | -s - s | s + 1::smallint | s::int * s | s / -1 | s % s + s
      -t.least | abs(t.least) | t.least / -1 | t.least % -1 | t.least - 1 | t.least / 1
      2147483647 + 1 | -2147483648 - 1 | 2147483648 + 1 | 24 * 60 * 60 * 1000 * 1000
      b::int | i::smallint | (b - 1)::int | 2147483647.5::int | 32767.4::smallint | 3e9::float8::int
      ARRAY[b]::int[] | length('abc') * i | (date '2026-01-31' - date '1970-01-01') * 864000
      coalesce(i, 0) + 1 | coalesce(i, b) + 1 | CASE WHEN s > 0 THEN i ELSE 0 END + 1 | twice(i)
      sum(i) + 1 | max(i) + 1 | count(*) * 2147483647 * 2 | (SELECT i) + 1 | (SELECT i::bigint) + 1
      (SELECT max(x + 1) FROM (SELECT i UNION SELECT b) u(x)) | (SELECT max(x * i) FROM generate_series(1, 2) x)
      (SELECT max(x * i) FROM generate_series(1::bigint, 2) x) | (SELECT max(x * i) FROM unnest(ARRAY[2::bigint]) x)
      (SELECT x * i FROM (VALUES (2::bigint)) v(x)) | (SELECT x * x FROM (SELECT i::bigint AS x GROUP BY 1) g)
      (ARRAY[2::bigint])[1] * i | ('{2}'::bigint[])[1] * i | nullif(2::bigint, 0) * i | -(2::bigint) * i
      lag(i, 1, 2) OVER () * i | row_number() OVER () + i | i + 1 > 0""";

  @Test
  void agreeWithPostgres(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'");
    Files.writeString(folder.resolve("t.sql"), TABLE + FUNCTION);
    PostgresCluster cluster = PostgresCluster.shared();
    try (Project project = Project.open(folder);
        Connection postgres = cluster.connect(cluster.createDatabase());
        Statement oracle = postgres.createStatement()) {
      oracle.execute(
          TABLE + FUNCTION + "INSERT INTO t VALUES (32767, 2147483647, -2147483648, 2147483648)");
      project.sync();
      project.apply(Change.insert("t", 32767, 2147483647, -2147483648, 2147483648L));
      var softly = new SoftAssertions();
      for (String expression : EXPRESSIONS.split(" [|] |\n", -1)) {
        String query = "SELECT (" + expression + ")::text FROM t";
        softly
            .assertThat(outcome(project, query))
            .as(expression)
            .startsWith(outcome(oracle, query));
      }
      softly.assertAll();
    }
  }

  private static String outcome(Project project, String query) {
    try (Answer answer = project.query(query)) {
      return answer.rows().toString();
    } catch (ConsortException failure) {
      return failure.problems().get(0).message();
    }
  }

  private static String outcome(Statement oracle, String query) {
    try (ResultSet rows = oracle.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      return "[[" + rows.getString(1) + "]]";
    } catch (SQLException failure) {
      return failure.getMessage().replace("ERROR: ", "");
    }
  }
}
