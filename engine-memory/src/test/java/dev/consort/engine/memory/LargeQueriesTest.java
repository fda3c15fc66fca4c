package dev.consort.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paths that only many rows, or an index that lags, lead into. */
class LargeQueriesTest {
  private static final List<Type> PAIR = List.of(Type.INT, Type.INT);
  private static final Table LEFT = Table.rows("left");
  private static final Table RIGHT = Table.rows("right");

  @TempDir Path folder;

  @Test
  void sumsThatThreadsShareAgreeWithCounting() {
    Random random = new Random(1);
    long[] added = random.longs(200_000, 0, 1_000_000).toArray();
    long[] removed = Arrays.copyOf(added, 120_000);
    Map<Long, Long> expected =
        Arrays.stream(added, removed.length, added.length)
            .boxed()
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    Term left = Term.copying(Atom.scan(LEFT), PAIR);
    Term right = Term.copying(Atom.scan(RIGHT), PAIR);
    try (Engine engine = new MemoryEngine(folder);
        Transaction write = engine.write()) {
      load(write, LEFT, added);
      load(write, RIGHT, removed);
      for (Query.Form form : List.of(Query.Form.COPIES, Query.Form.NET)) {
        assertThat(counts(write, new Query.Sum(form, PAIR, List.of(left, right.times(-1)))))
            .isEqualTo(expected);
        assertThat(
                counts(write, new Query.Sum(form, PAIR, List.of(left.times(2)))).values().stream()
                    .mapToLong(count -> count)
                    .sum())
            .isEqualTo(2L * added.length);
      }
    }
  }

  @Test
  void aSnapshotExcludesByTheWritersIndexAndByTheRowsThatItLacks() {
    Expr key = new Expr.Field(0, 0, Type.INT);
    List<Expr> match = List.of(Expr.test(Function.EQUAL, key, new Expr.Field(1, 0, Type.INT)));
    Term unmatched =
        Term.of(
            List.of(Atom.scan(LEFT), Atom.absent(RIGHT, match)),
            List.of(),
            List.of(new Expr.Field(0, 1, Type.INT)));
    Query query = Query.net(List.of(Type.INT), List.of(unmatched));
    try (Engine engine = new MemoryEngine(folder)) {
      try (Transaction write = engine.write()) {
        load(write, LEFT, 1, 2, 3, 4);
        load(write, RIGHT, 1);
        assertThat(counts(write, query)).containsOnlyKeys(20L, 30L, 40L);
        load(write, RIGHT, 3);
        write.commit();
      }
      try (Transaction snapshot = engine.read()) {
        assertThat(counts(snapshot, query)).containsOnlyKeys(20L, 40L);
      }
    }
  }

  @Test
  void rowsThatACheckpointLeftOnDiskStillServeWritesAndSnapshots() {
    int enoughForACheckpoint = 300_001;
    List<Transaction> snapshots = new ArrayList<>();
    try (Engine engine = new MemoryEngine(folder)) {
      for (long round = 0; round < 3; round++) {
        long first = round * enoughForACheckpoint;
        try (Transaction undone = engine.write()) {
          load(undone, LEFT, -1, -2);
        }
        try (Transaction write = engine.write()) {
          load(write, LEFT, LongStream.range(first, first + enoughForACheckpoint).toArray());
          write.commit();
        }
        snapshots.add(engine.read());
      }
      assertThat(folder.resolve("3.checkpoint")).exists();
      for (int round = 0; round < snapshots.size(); round++) {
        try (Transaction snapshot = snapshots.get(round)) {
          List<Long> keys = new ArrayList<>();
          snapshot.read(
              Query.copies(PAIR, List.of(Term.copying(Atom.scan(LEFT), PAIR))),
              row -> keys.add((Long) row[0]));
          assertThat(keys.stream().mapToLong(key -> key).sorted().toArray())
              .isEqualTo(LongStream.range(0, (round + 1L) * enoughForACheckpoint).toArray());
        }
      }
    }
  }

  @Test
  void anIndexThatTakesInManyRowsAtOnceFindsTheOldAndTheNew() {
    Expr key = new Expr.Field(0, 0, Type.INT);
    Term joined =
        Term.copying(Atom.scan(LEFT), PAIR)
            .joining(Atom.scan(RIGHT))
            .where(Expr.test(Function.EQUAL, key, new Expr.Field(1, 0, Type.INT)))
            .where(
                Expr.test(
                    Function.EQUAL,
                    new Expr.Field(0, 1, Type.INT),
                    new Expr.Field(1, 1, Type.INT)));
    Term unmatched =
        Term.of(
            List.of(Atom.scan(LEFT), Atom.absent(RIGHT, joined.conditions())),
            List.of(),
            joined.head());
    try (Engine engine = new MemoryEngine(folder);
        Transaction write = engine.write()) {
      load(write, LEFT, 0, 39_999, 40_000, 79_999, 80_000);
      load(write, RIGHT, LongStream.range(0, 40_000).toArray());
      assertThat(counts(write, Query.net(PAIR, List.of(unmatched))))
          .containsOnlyKeys(40_000L, 79_999L, 80_000L);
      load(write, RIGHT, LongStream.range(39_999, 80_000).toArray());
      assertThat(counts(write, Query.net(PAIR, List.of(unmatched)))).containsOnlyKeys(80_000L);
      assertThat(counts(write, Query.net(PAIR, List.of(joined))))
          .isEqualTo(Map.of(0L, 1L, 39_999L, 2L, 40_000L, 1L, 79_999L, 1L));
    }
  }

  /** Each key beside ten times itself. */
  private static void load(Transaction write, Table table, long... keys) {
    write.load(
        table,
        PAIR,
        sink -> Arrays.stream(keys).forEach(key -> sink.accept(new Object[] {key, 10 * key})));
  }

  private static Map<Long, Long> counts(Transaction transaction, Query query) {
    Map<Long, Long> counts = new HashMap<>();
    transaction.read(
        query,
        row ->
            counts.merge(
                (Long) row[0], query.hasTally() ? (Long) row[row.length - 1] : 1, Long::sum));
    return counts;
  }
}
