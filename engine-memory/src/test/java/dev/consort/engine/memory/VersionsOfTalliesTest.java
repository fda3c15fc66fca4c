package dev.consort.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts are overwritten in place, and every reader must still see those of its own version. */
class VersionsOfTalliesTest {
  private static final List<Type> TYPES = List.of(Type.TEXT);
  private static final Table SET = Table.rows("set");
  private static final Table MOVED = new Table("set", "moved");
  private static final List<Step> RECOUNT =
      List.of(new Step.Recount(SET, Query.talliedRowsOf(MOVED, TYPES), Table.change("set")));

  @TempDir Path folder;

  @Test
  void eachSnapshotKeepsItsCounts() {
    Random random = new Random(1);
    Map<String, Long> counts = new TreeMap<>();
    Map<Transaction, Map<String, Long>> open = new LinkedHashMap<>();
    try (Engine engine = new MemoryEngine(folder)) {
      for (int write = 0; write < 400; write++) {
        Map<String, Long> next = new TreeMap<>(counts);
        try (Transaction transaction = engine.write()) {
          for (int part = 0; part < 2; part++) {
            recount(transaction, next, random);
          }
          if (write > 0 && random.nextInt(10) == 0) {
            open.put(engine.read(), counts);
          }
          if (write == 0 || random.nextInt(4) > 0) {
            transaction.commit();
            counts = next;
          }
        }
        if (write % 20 == 0) {
          open.forEach((snapshot, expected) -> assertHolds(snapshot, expected));
        }
        if (open.size() > 3) {
          Transaction oldest = open.keySet().iterator().next();
          open.remove(oldest);
          oldest.close();
        }
      }
      open.keySet().forEach(Transaction::close);
    }
    try (Engine engine = new MemoryEngine(folder);
        Transaction reopened = engine.read()) {
      assertHolds(reopened, counts);
    }
  }

  private static void recount(Transaction transaction, Map<String, Long> counts, Random random) {
    List<Object[]> rows = new ArrayList<>();
    for (int each = 0; each < 10; each++) {
      String key = "key " + random.nextInt(40);
      long weight = counts.containsKey(key) && random.nextInt(5) < 3 ? -1 : 1;
      counts.merge(key, weight, (old, more) -> old + more == 0 ? null : old + more);
      rows.add(new Object[] {key, weight});
    }
    transaction.tryWriteChange(MOVED, TYPES, rows);
    transaction.run(RECOUNT);
  }

  /** By a scan, and by looking some rows up. */
  private static void assertHolds(Transaction snapshot, Map<String, Long> expected) {
    assertThat(read(snapshot, Query.talliedRowsOf(SET, TYPES))).isEqualTo(expected);
    for (int number = 0; number < 40; number += 3) {
      String key = "key " + number;
      Term found =
          Term.copying(Atom.weighted(SET), TYPES)
              .where(Expr.test(Function.EQUAL, new Expr.Field(0, 0, Type.TEXT), Expr.of(key)));
      assertThat(read(snapshot, Query.net(TYPES, List.of(found))).get(key))
          .isEqualTo(expected.get(key));
    }
  }

  private static Map<String, Long> read(Transaction snapshot, Query query) {
    Map<String, Long> counts = new TreeMap<>();
    snapshot.read(query, row -> counts.merge((String) row[0], (Long) row[1], Long::sum));
    return counts;
  }
}
