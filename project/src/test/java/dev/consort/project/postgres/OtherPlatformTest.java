package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's {@code exp} changes in its last digit, as it could on another machine. */
class OtherPlatformTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  private static final String QUERY = "SELECT min(exp(x)) FROM t";

  @TempDir Path folder;

  @Test
  void aDeletionStillFindsItsRow() throws Exception {
    try (Server server = new Server(folder)) {
      buildAndMove(server, "exp(x)");

      Project project = server.open();
      assertThatThrownBy(() -> rows(project)).hasMessageContaining("on another platform");
      project.apply(Stream.of(Change.delete("t", 1.0)), INCREMENTAL);

      assertThat(rows(project)).containsExactly(List.of(Math.nextUp(1.0)));
    }
  }

  @Test
  void aProgramWithoutSuchFunctionsIsLeftAlone() throws Exception {
    try (Server server = new Server(folder)) {
      buildAndMove(server, "sqrt(x)");

      assertThat(rows(server.open())).containsExactlyInAnyOrder(List.of(0.0), List.of(1.0));
    }
  }

  @Test
  void anAnswerKeptOnTheOldPlatformIsForgotten() throws Exception {
    try (Server server = new Server(folder)) {
      buildAndMove(server, "sqrt(x)");

      try (Answer answer = server.open().query(QUERY)) {
        assertThat(answer.rows()).containsExactly(List.of(Math.nextUp(1.0)));
      }
    }
  }

  private static void buildAndMove(Server server, String expression) throws IOException {
    server
        .write("main.dl", "source t(x: float).")
        .write("v.sql", "CREATE VIEW v AS SELECT " + expression + " AS y FROM t;");
    try (Project project = server.open()) {
      project.sync();
      project.apply(Stream.of(Change.insert("t", 0.0), Change.insert("t", 1.0)), INCREMENTAL);
      // An answer that the view gives may be too cheap to keep.
      if (!QUERY.contains(expression)) {
        project.query(QUERY).close();
        assertThat(project.cache()).isNotEmpty();
      }
    }
    server.sql(
        """
        ALTER FUNCTION pg_catalog.exp(float8) RENAME TO old_exp;
        CREATE FUNCTION pg_catalog.exp(float8) RETURNS float8 IMMUTABLE
          RETURN old_exp($1) * 1.0000000000000002::float8""");
  }

  private static List<List<Object>> rows(Project project) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows("v");
    }
  }
}
