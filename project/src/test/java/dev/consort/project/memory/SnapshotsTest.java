package dev.consort.project.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After so many writes, a window of transfers has moved on by one each time. */
class SnapshotsTest {
  private static final int WINDOW = 300;
  private static final String JOIN =
      "SELECT count(*), sum(b.total) FROM used u JOIN balance b USING (account)";

  @TempDir Path folder;

  @Test
  void aSnapshotKeepsItsVersionThroughFailuresCompactionsAndCheckpoints() throws IOException {
    try (Ledger ledger = new Ledger(folder)) {
      ledger.write(LongStream.range(0, WINDOW), LongStream.empty(), 500);
      Path checkpoint = ledger.file(".checkpoint");
      try (Snapshot old = ledger.project.snapshot()) {
        for (long first = 0; first < 60 * WINDOW; first += WINDOW) {
          long next = first + WINDOW;
          ledger.fail(LongStream.of(-1), LongStream.of(first), 500);
          ledger.write(LongStream.range(next, next + WINDOW), LongStream.range(first, next), 500);
        }
        assertThat(checkpoint).doesNotExist();
        assertHoldsWindowFrom(0, old, 500);
      }
      ledger.verify();
    }
  }

  @Test
  void readersBesideAWriterEachSeeOneVersion() throws Exception {
    try (Ledger ledger = new Ledger(folder)) {
      long first = ledger.write(LongStream.range(0, WINDOW), LongStream.empty(), 0).version();
      AtomicInteger reads = new AtomicInteger();
      AtomicBoolean isOver = new AtomicBoolean();
      Runnable reading =
          () -> {
            while (!isOver.get()) {
              try (Snapshot snapshot = ledger.project.snapshot();
                  Answer answer = ledger.project.query(JOIN)) {
                assertHoldsWindowFrom(snapshot.version() - first, snapshot, 0);
                assertThat(answer.rows()).containsExactly(List.of(7L, BigDecimal.ZERO));
              }
              reads.incrementAndGet();
            }
          };
      ExecutorService threads = Executors.newFixedThreadPool(2);
      List<Future<?>> readers = List.of(threads.submit(reading), threads.submit(reading));
      try {
        int least = 40 * Integer.getInteger("seeds", 1);
        for (long id = 0; (id < 700 || reads.get() < least) && !readers.get(0).isDone(); id++) {
          if (id % 3 == 0) {
            ledger.fail(LongStream.range(-300, 0), LongStream.of(id), 0);
          }
          ledger.write(LongStream.of(id + WINDOW), LongStream.of(id), 0);
        }
      } finally {
        isOver.set(true);
        threads.shutdown();
      }
      for (Future<?> reader : readers) {
        reader.get();
      }
    }
  }

  @Test
  void theFilesStayLevelUnderEverNewTexts() throws IOException {
    try (Ledger ledger = new Ledger(folder)) {
      ledger.write(LongStream.range(0, 100), LongStream.empty(), 1000);
      long largest = 0;
      for (long first = 0; first < 20_000; first += 100) {
        long next = first + 100;
        ledger.write(LongStream.range(next, next + 100), LongStream.range(first, next), 1000);
        largest = Math.max(largest, Files.size(ledger.file(".checkpoint")));
      }
      assertThat(largest).as("of 40 MB of text that came and went").isLessThan(12 << 20);
      ledger.reopen();
      assertThat(ledger.ids()).hasSize(100).startsWith(20_000L);
      ledger.verify();
    }
  }

  private static void assertHoldsWindowFrom(long first, Snapshot snapshot, int noteLength) {
    List<List<Object>> expected =
        LongStream.range(first, first + WINDOW)
            .boxed()
            .flatMap(id -> Ledger.transfer(id, 1, noteLength))
            .map(Change::row)
            .toList();
    assertThat(new HashSet<>(snapshot.rows("entry"))).isEqualTo(new HashSet<>(expected));
    Map<Object, Long> balances =
        expected.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.get(1), Collectors.summingLong(row -> (Long) row.get(2))));
    assertThat(snapshot.rows("balance"))
        .hasSize(balances.size())
        .allMatch(row -> ((BigDecimal) row.get(1)).longValue() == balances.get(row.get(0)));
  }
}
