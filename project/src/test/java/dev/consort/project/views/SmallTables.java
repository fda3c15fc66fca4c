package dev.consort.project.views;

import dev.consort.project.Change;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * A seeded history of three tables with so few values that keys collide, rows repeat, and groups
 * come and go. Each batch changes all three at once.
 */
final class SmallTables {
  static final String SOURCES =
      """
      source a(k: int, x: int, s: text, price: decimal(6,2), f: float, day: date).
      source b(k: int, y: int, s: text, flag: bool).
      source c(k: int, j: int, z: decimal(6,2)).
      """;

  private static final List<String> TEXTS = List.of("ant", "Bee", "", "o'é", "ant hill");

  private final Random random;
  private final Map<String, List<List<Object>>> tables = new TreeMap<>();

  SmallTables(long seed) {
    random = new Random(seed);
    List.of("a", "b", "c").forEach(table -> tables.put(table, new ArrayList<>()));
  }

  /**
   * The first batch has no nulls and fills the tables, and later ones bring nulls and replace about
   * a third of the rows. Every fourth empties one table, or all of them.
   */
  List<Change> batch(int step) {
    List<Change> changes = new ArrayList<>();
    String emptied = step % 4 == 3 ? List.of("a", "b", "c", "abc").get(random.nextInt(4)) : "";
    tables.forEach(
        (table, rows) -> {
          for (int i = rows.size() - 1; i >= 0; i--) {
            if (emptied.contains(table) || random.nextInt(3) == 0) {
              changes.add(Change.delete(table, rows.remove(i).toArray()));
            }
          }
          for (int size = 6 + random.nextInt(5); !emptied.contains(table) && rows.size() < size; ) {
            boolean copy = !rows.isEmpty() && random.nextInt(6) == 0;
            List<Object> row = copy ? rows.get(random.nextInt(rows.size())) : row(table, step > 0);
            rows.add(row);
            changes.add(Change.insert(table, row.toArray()));
          }
        });
    return changes;
  }

  private List<Object> row(String table, boolean withNulls) {
    List<Object> row = new ArrayList<>(List.of(number(), number()));
    row.addAll(
        switch (table) {
          case "a" -> List.of(text(), decimal(), random.nextInt(20) / 4.0 - 1, day());
          case "b" -> List.of(text(), random.nextBoolean());
          default -> List.of(decimal());
        });
    row.replaceAll(value -> withNulls && random.nextInt(5) == 0 ? null : value);
    return row;
  }

  private long number() {
    return random.nextInt(5);
  }

  private String text() {
    return TEXTS.get(random.nextInt(TEXTS.size()));
  }

  private BigDecimal decimal() {
    return BigDecimal.valueOf(random.nextInt(9) * 50L - 50, 2);
  }

  private LocalDate day() {
    return LocalDate.of(2024, 1, 31).plusDays(random.nextInt(8) * 10L);
  }
}
