package dev.consort.wire.transactions;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a transaction has done to one kept source, and what it took for granted in doing so. */
final class PendingRows {
  private final Relation source;
  private final StoredTable table;
  private final Map<List<@Nullable Object>, Long> weights = new LinkedHashMap<>();

  /** By the columns of a key and its values, the rows that have had a weight. */
  private final Map<List<Integer>, Map<@Nullable Object[], List<List<@Nullable Object>>>> indexes =
      new HashMap<>();

  /** By the columns of a key and its values, how many stored rows had it. */
  private final Map<List<Integer>, Map<@Nullable Object[], Long>> claims = new LinkedHashMap<>();

  PendingRows(Relation source, StoredTable table) {
    this.source = source;
    this.table = table;
  }

  Relation source() {
    return source;
  }

  StoredTable table() {
    return table;
  }

  long weight(@Nullable Object[] row) {
    return weights.getOrDefault(Arrays.asList(row), 0L);
  }

  void add(@Nullable Object[] row, long weight) {
    List<@Nullable Object> values = Arrays.asList(row);
    if (!weights.containsKey(values)) {
      indexes.forEach((columns, index) -> enter(values, columns, index));
    }
    weights.merge(values, weight, Long::sum);
  }

  /** Gives a way to take the claim back. */
  Runnable claim(List<Integer> columns, @Nullable Object[] key, long stored) {
    Map<@Nullable Object[], Long> counts = claims.computeIfAbsent(columns, table::byKey);
    return counts.putIfAbsent(key, stored) == null ? () -> counts.remove(key) : () -> {};
  }

  /** Whether a later version has as many rows of each claimed key. */
  boolean claimsHold(Transaction latest) {
    for (var claim : claims.entrySet()) {
      List<Integer> columns = claim.getKey();
      Map<@Nullable Object[], Long> missing = table.byKey(columns);
      missing.putAll(claim.getValue());
      table.find(
          latest,
          columns,
          claim.getValue().keySet(),
          row -> missing.merge(StoredTable.keyOf(row, columns), -1L, Long::sum));
      if (missing.values().stream().anyMatch(count -> count != 0)) {
        return false;
      }
    }
    return true;
  }

  /** Passes on the stored rows that it is given, less the copies that were deleted. */
  Consumer<@Nullable Object[]> withoutDeleted(Consumer<@Nullable Object[]> rows) {
    Map<List<@Nullable Object>, Long> passed = new HashMap<>();
    return row -> {
      long deleted = -weight(row);
      if (deleted <= 0 || passed.merge(Arrays.asList(row), 1L, Long::sum) > deleted) {
        rows.accept(row);
      }
    };
  }

  /** Gives each inserted copy of the rows that have a key. */
  void inserted(List<Integer> columns, @Nullable Object[] key, Consumer<@Nullable Object[]> rows) {
    copies(indexes.computeIfAbsent(columns, this::index).getOrDefault(key, List.of()), 1, rows);
  }

  /** Gives each copy that was inserted or, with the sign -1, deleted. */
  void copies(int sign, Consumer<@Nullable Object[]> rows) {
    copies(weights.keySet(), sign, rows);
  }

  Stream<Change> changes() {
    return weights.entrySet().stream()
        .filter(row -> row.getValue() != 0)
        .map(row -> new Change(source.name(), row.getValue(), row.getKey(), Place.NOWHERE));
  }

  private void copies(
      Collection<List<@Nullable Object>> among, int sign, Consumer<@Nullable Object[]> rows) {
    for (List<@Nullable Object> row : among) {
      for (long left = sign * weights.getOrDefault(row, 0L); left > 0; left--) {
        rows.accept(row.toArray());
      }
    }
  }

  private Map<@Nullable Object[], List<List<@Nullable Object>>> index(List<Integer> columns) {
    Map<@Nullable Object[], List<List<@Nullable Object>>> index = table.byKey(columns);
    weights.keySet().forEach(row -> enter(row, columns, index));
    return index;
  }

  private static void enter(
      List<@Nullable Object> row,
      List<Integer> columns,
      Map<@Nullable Object[], List<List<@Nullable Object>>> index) {
    index
        .computeIfAbsent(StoredTable.keyOf(row.toArray(), columns), key -> new ArrayList<>())
        .add(row);
  }
}
