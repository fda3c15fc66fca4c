package dev.consort.wire;

import static dev.consort.wire.OpenPort.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What sessions see of each other. */
class ConflictsTest {
  private static final String CONFLICT = "error 40001";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgresql"})
  void ofTwoThatConflictTheSecondFails(String engine) throws Exception {
    String database =
        engine.equals("postgresql")
            ? PostgresCluster.shared().url(PostgresCluster.shared().createDatabase())
            : engine;
    try (var port = new OpenPort(folder, database);
        Connection one = port.connect();
        Connection other = port.connect()) {
      outcome(one, "INSERT INTO hop VALUES (1, 10), (2, 20), (3, 30), (3, 31), (4, NULL)");
      String bump = "UPDATE hop SET target = target + 1 WHERE origin = ";
      assertThat(race(one, bump + 1, other, bump + 1)).isEqualTo(CONFLICT);
      assertThat(race(one, bump + 1, other, bump + 2)).isEqualTo("count 0");
      // The second's net change does not touch (3, 31), yet it has updated that row.
      assertThat(race(one, "DELETE FROM hop WHERE target = 31", other, bump + 3))
          .isEqualTo(CONFLICT);
      String delete = "DELETE FROM hop WHERE origin = 4";
      assertThat(race(one, delete, other, delete)).isEqualTo(CONFLICT);
      String upsert = "INSERT INTO hop VALUES (5, %d) ON CONFLICT (origin) DO NOTHING";
      assertThat(race(one, upsert.formatted(1), other, upsert.formatted(2))).isEqualTo(CONFLICT);
      assertThat(outcome(other, "SELECT * FROM hop"))
          .isEqualTo("[[1, 12], [2, 21], [3, 30], [5, 1]]");

      outcome(one, "BEGIN");
      assertThat(outcome(one, "SELECT count(*) FROM route")).isEqualTo("[[5]]");
      outcome(other, "TRUNCATE hop");
      assertThat(outcome(one, "SELECT count(*) FROM route")).isEqualTo("[[5]]");
      assertThat(outcome(one, "SELECT target FROM hop WHERE origin = 2")).isEqualTo("[[21]]");
      outcome(one, "COMMIT");
      assertThat(outcome(one, "SELECT count(*) FROM route")).isEqualTo("[[0]]");
    }
  }

  @Test
  void serializableAlsoFailsForWhatItOnlyRead() throws Exception {
    try (var port = new OpenPort(folder);
        Connection one = port.connect();
        Connection other = port.connect()) {
      String skew = "INSERT INTO hop SELECT count(*), 0 FROM hop";
      assertThat(race(one, skew, other, skew)).isEqualTo("count 0");
      other.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      assertThat(race(one, skew, other, skew)).isEqualTo(CONFLICT);
      assertThat(race(one, "INSERT INTO item (id) VALUES (1)", other, skew)).isEqualTo("count 0");
    }
  }

  @Test
  void aTransactionIsOneVersionAndAnAssertionRefusesItWhole() throws Exception {
    try (var port = new OpenPort(folder);
        Connection one = port.connect()) {
      port.sync(
          "checks.dl", "relation loop(at: int).\nloop(A) :- route(A, A).\nassert empty loop.");
      long before = port.project().version();
      one.createStatement()
          .execute("INSERT INTO hop VALUES (1, 2); INSERT INTO item (id) VALUES (1)");
      assertThat(port.project().version()).isEqualTo(before + 1);
      assertThatThrownBy(
              () ->
                  one.createStatement().execute("DELETE FROM item; INSERT INTO hop VALUES (2, 1)"))
          .extracting("SQLState")
          .isEqualTo("23514");
      assertThat(outcome(one, "INSERT INTO hop VALUES (2, 1) RETURNING origin"))
          .isEqualTo("error 23514");
      assertThat(outcome(one, "SELECT id FROM item")).isEqualTo("[[1]]");
      assertThat(port.project().version()).isEqualTo(before + 1);
    }
  }

  /**
   * The table outgrows what a lookup compares row by row, so readers use an index as it changes.
   */
  @Test
  void statementsOutsideTransactionsNeverConflictAndLookupsSeeWholeVersions() throws Exception {
    try (var port = new OpenPort(folder);
        Connection reader = port.connect()) {
      outcome(reader, "INSERT INTO item (id, weight) SELECT n, 0 FROM generate_series(1, 3000) n");
      ExecutorService writers = Executors.newFixedThreadPool(2);
      Callable<Set<String>> bumping =
          () -> {
            try (Connection writer = port.connect()) {
              return Stream.generate(
                      () ->
                          outcome(writer, "UPDATE item SET weight = weight + 1 WHERE id <= ?", 40))
                  .limit(60)
                  .collect(Collectors.toSet());
            }
          };
      List<Future<Set<String>>> counts = List.of(writers.submit(bumping), writers.submit(bumping));
      writers.shutdown();
      for (int id = 0; !writers.isTerminated(); id++) {
        assertThat(outcome(reader, "SELECT id FROM item WHERE id = ?", id % 50 + 1))
            .isEqualTo("[[" + (id % 50 + 1) + "]]");
      }
      for (Future<Set<String>> each : counts) {
        assertThat(each.get()).containsExactly("count 40");
      }
      assertThat(outcome(reader, "SELECT weight::int FROM item WHERE id = ?", 7))
          .isEqualTo("[[120]]");
    }
  }

  /** Both make their change, then both commit. Gives what the second's commit does. */
  private static String race(Connection one, String first, Connection other, String second) {
    outcome(one, "BEGIN");
    outcome(other, "BEGIN");
    assertThat(outcome(one, first)).startsWith("count");
    assertThat(outcome(other, second)).startsWith("count");
    assertThat(outcome(one, "COMMIT")).isEqualTo("count 0");
    return outcome(other, "COMMIT");
  }
}
