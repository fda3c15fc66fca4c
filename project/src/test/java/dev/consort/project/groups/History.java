package dev.consort.project.groups;

import dev.consort.project.Change;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Seeded changes to a fact table and a dimension, with few values, so that ties and nulls abound.
 */
final class History {
  static final List<String> SOURCES =
      List.of(
          "t(g: int, k: int, i: int, d: decimal(12,2), f: float, s: text, b: bool, day: date)",
          "dim(k: int, label: text)");

  private static final int STEPS = Integer.getInteger("consort.groups.steps", 7);

  private final Random random;
  private final Mirror mirror;

  History(long seed, Mirror mirror) {
    this.random = new Random(seed);
    this.mirror = mirror;
  }

  /** Grows the tables, churns them and empties them, comparing at each step. */
  void run() throws SQLException {
    mirror.compare();
    mirror.check(batch(25, 0));
    for (int step = 0; step < STEPS; step++) {
      int inserts = step % 3 == 0 ? 0 : 1 + random.nextInt(8);
      mirror.check(batch(inserts, step % 3 == 1 ? 0 : 1 + random.nextInt(6)));
    }
    mirror.verify();
    mirror.check(batch(0, Integer.MAX_VALUE));
  }

  private List<Change> batch(int inserts, int deletes) {
    List<Change> changes = new ArrayList<>();
    delete("t", deletes, changes);
    delete("dim", deletes / 4, changes);
    for (int row = 0; row < inserts; row++) {
      Change fact = Change.insert("t", fact());
      changes.addAll(random.nextInt(6) == 0 ? List.of(fact, fact) : List.of(fact));
      if (row % 4 == 3) {
        changes.add(Change.insert("dim", any(1L, 2L, 3L, 4L), any("north", "South")));
      }
    }
    return changes;
  }

  private void delete(String table, int count, List<Change> changes) {
    List<List<Object>> rows = new ArrayList<>(mirror.rows(table));
    for (int done = 0; done < count && !rows.isEmpty(); done++) {
      changes.add(Change.delete(table, rows.remove(random.nextInt(rows.size())).toArray()));
    }
  }

  private Object[] fact() {
    return new Object[] {
      any(1L, 2L, 3L),
      any(1L, 2L, 3L, 5L),
      any(-7L, 0L, 1L, 2L, 40L),
      any(
          new BigDecimal("-0.01"),
          new BigDecimal("1.50"),
          new BigDecimal("9999999999.99"),
          BigDecimal.valueOf(random.nextInt(9000), 2)),
      any(-1.5, 0.25, 2.0, 8.0, 1e3),
      any("a", "B", "", "é", "it's"),
      any(true, false),
      any(
          LocalDate.of(2026, 1, 31),
          LocalDate.of(2026, 2, 1),
          LocalDate.of(2026, 2, 28),
          LocalDate.of(2026, 3, 31))
    };
  }

  /** One of the values, or null. */
  private Object any(Object... values) {
    return Arrays.copyOf(values, values.length + 1)[random.nextInt(values.length + 1)];
  }
}
