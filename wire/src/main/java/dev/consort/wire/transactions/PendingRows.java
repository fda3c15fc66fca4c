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

  /** By a key and its values, the rows that have had a weight. */
  private final Map<MatchKey, Map<List<@Nullable Object>, List<List<@Nullable Object>>>> indexes =
      new HashMap<>();

  /** By a key and its values, how many stored rows had those. */
  private final Map<MatchKey, Map<List<@Nullable Object>, Long>> claims = new LinkedHashMap<>();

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

  long weight(List<@Nullable Object> row) {
    return weights.getOrDefault(row, 0L);
  }

  void add(@Nullable Object[] row, long weight) {
    List<@Nullable Object> values = Arrays.asList(row);
    if (!weights.containsKey(values)) {
      indexes.forEach((key, index) -> enter(values, key, index));
    }
    weights.merge(values, weight, Long::sum);
  }

  /** Gives a way to take the claim back. */
  Runnable claim(MatchKey key, List<@Nullable Object> values, long stored) {
    Map<List<@Nullable Object>, Long> counts =
        claims.computeIfAbsent(key, unused -> new HashMap<>());
    return counts.putIfAbsent(values, stored) == null ? () -> counts.remove(values) : () -> {};
  }

  /** Whether a later version has as many rows of each claimed key. */
  boolean claimsHold(Transaction latest) {
    for (var claim : claims.entrySet()) {
      MatchKey key = claim.getKey();
      Map<List<@Nullable Object>, Long> missing = new HashMap<>(claim.getValue());
      table.find(
          latest,
          key,
          claim.getValue().keySet(),
          row -> missing.merge(key.of(row), -1L, Long::sum));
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
      long deleted = -weight(Arrays.asList(row));
      if (deleted <= 0 || passed.merge(Arrays.asList(row), 1L, Long::sum) > deleted) {
        rows.accept(row);
      }
    };
  }

  /** Gives each inserted copy of the rows that have some values of a key. */
  void inserted(MatchKey key, List<@Nullable Object> values, Consumer<@Nullable Object[]> rows) {
    copies(indexes.computeIfAbsent(key, this::index).getOrDefault(values, List.of()), 1, rows);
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
      for (long left = sign * weight(row); left > 0; left--) {
        rows.accept(row.toArray());
      }
    }
  }

  private Map<List<@Nullable Object>, List<List<@Nullable Object>>> index(MatchKey key) {
    Map<List<@Nullable Object>, List<List<@Nullable Object>>> index = new HashMap<>();
    weights.keySet().forEach(row -> enter(row, key, index));
    return index;
  }

  private static void enter(
      List<@Nullable Object> row,
      MatchKey key,
      Map<List<@Nullable Object>, List<List<@Nullable Object>>> index) {
    index.computeIfAbsent(key.of(row.toArray()), unused -> new ArrayList<>()).add(row);
  }
}
