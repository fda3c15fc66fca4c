package dev.consort.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Table;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.engine.sql.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the embedded engine remembers from one transaction to the next. */
class WarmEngineTest {
  private static final Table SET = Table.rows("r");
  private static final long TEN_MILLIS = 10_000_000;

  @Test
  void aReaderSeesTheRowsOfTheStateThatItWasGiven(@TempDir Path folder) {
    try (Engine engine = Engines.open(new Engines.Address("", "", folder, "local"))) {
      write(engine, "1", true);
      try (Transaction early = engine.read()) {
        write(engine, "2", true);
        write(engine, "3", false);
        assertThat(early.entries("state/")).isEqualTo(Map.of("state/a", "1"));
        assertThat(early.entries("other/")).isEqualTo(Map.of("other/a", "1"));
      }
      try (Transaction late = engine.read()) {
        assertThat(late.entries("state/")).isEqualTo(Map.of("state/a", "2"));
        assertThat(late.entries("state/b")).isEmpty();
      }
    }
  }

  @Test
  void readersOfOneProcessMayOpenTheFileAtOnce(@TempDir Path folder) throws Exception {
    var address = new Engines.Address("", "", folder, "local");
    try (Engine engine = Engines.open(address)) {
      write(engine, "1", true);
    }
    int readers = 8;
    var together = new CyclicBarrier(readers);
    Callable<String> reading =
        () -> {
          together.await();
          try (Engine engine = Engines.open(address);
              Transaction transaction = engine.read()) {
            return transaction.entry("state/a");
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(readers);
    try {
      for (int round = 0; round < 30; round++) {
        for (Future<String> read : threads.invokeAll(Collections.nCopies(readers, reading))) {
          assertThat(read.get()).isEqualTo("1");
        }
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aSetIsSortedOnceItsPassesHaveCostAsMuchAndThenEverMoreRarely() {
    assertThat(sorts(1, TEN_MILLIS, 1_000_000)).containsExactly(58, 516);
    assertThat(sorts(1, TEN_MILLIS / 5, 1_000_000)).isEmpty();
    assertThat(sorts(5000, TEN_MILLIS, 1_000_000)).isEmpty();
    assertThat(sorts(1, TEN_MILLIS, 1000)).isEmpty();
  }

  @Test
  void sortingKeepsEveryRowAndCount() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      var statements =
          new Statements(connection, error -> DuckDbProblems.explain(error, Path.of("memory")));
      var entries = new CatalogEntries(statements, new CommittedState(), true);
      var storage =
          new DuckDbStorage(
              statements, true, new Sorting(), new SharedChanges(statements, entries));
      entries.commit();
      String set = storage.reference(SET);

      statements.execute(
          "CREATE TABLE " + set + " AS SELECT 249999 - i AS c0, i AS w FROM range(250000) r(i)");
      IntStream.range(0, 20).forEach(pass -> storage.searched(SET, 1, 1, TEN_MILLIS));
      String sorted = "count(*) FILTER (c0 = rowid AND w = 249999 - c0)";
      assertThat(statements.integers("SELECT count(*), " + sorted + " FROM " + set, 2))
          .containsExactly(250_000, 250_000);
    }
  }

  private static List<Integer> sorts(long keys, long nanos, long rows) {
    Sorting sorting = new Sorting();
    return IntStream.rangeClosed(1, 2000)
        .filter(pass -> sorting.isDue(SET, keys, nanos, () -> rows))
        .boxed()
        .toList();
  }

  private static void write(Engine engine, String value, boolean commits) {
    try (Transaction transaction = engine.write()) {
      transaction.entries("state/");
      transaction.store(Map.of("state/a", value, "state/b", "", "other/a", value));
      if (commits) {
        transaction.commit();
      }
    }
  }
}
