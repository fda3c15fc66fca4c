package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Ctrl-C does not wait for a statement, and leaves none running. These would take hours. */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class InterruptTest {
  private static final int INTERRUPTED = 130;

  @TempDir Path project;
  @TempDir Path scratch;

  @Test
  void theEmbeddedDatabaseStopsAndItsSpillsAreRemoved() throws Exception {
    String pairs =
        "source n(n: int) from \"n.csv\". relation pair(a: int, b: int). pair(A, B) :- n(A), n(B).";
    Files.writeString(project.resolve("main.dl"), pairs);
    Files.writeString(
        project.resolve("n.csv"),
        IntStream.range(0, 300_000)
            .mapToObj(n -> n + "\n")
            .collect(Collectors.joining("", "n\n", "")));
    Path spills = project.resolve(".consort/consort.duckdb.tmp");
    var child = new Child(project, scratch, "--db", "embedded?memory_limit=80MB&threads=1", "sync");
    child.await(progress -> Files.exists(spills) && spills.toFile().list().length > 1);
    child.interrupt();
    assertThat(child.exit()).as(child.output()).isEqualTo(INTERRUPTED);

    Files.writeString(project.resolve("n.csv"), "n\n1\n");
    assertThat(Run.in(project, "sync").succeeded()).contains("version 1");
    assertThat(spills).isEmptyDirectory();
  }

  @Test
  void aServerEndsItsStatement() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    String database = cluster.createDatabase();
    Files.writeString(
        project.resolve("main.dl"),
        "source s(n: int) from table \"public.slow\" with (database = \"%s\")."
            .formatted(cluster.url(database)));
    try (Connection connection = cluster.connect(database);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(10000)");
      var child =
          new Child(project, scratch, "--db", cluster.url(cluster.createDatabase()), "sync");
      child.await(progress -> isSleeping(statement));
      child.interrupt();
      assertThat(child.exit()).as(child.output()).isEqualTo(INTERRUPTED);
      while (isSleeping(statement)) {
        Thread.sleep(10);
      }
    }
  }

  private static boolean isSleeping(Statement statement) {
    try (ResultSet sleepers =
        statement.executeQuery(
            "SELECT pg_sleep(0.02), count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep' AND pid <> pg_backend_pid()")) {
      return sleepers.next() && sleepers.getLong(2) > 0;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
