package dev.consort.engine.postgres;

import java.util.Comparator;
import java.util.List;

/**
 * How well keys tell a table's rows apart.
 *
 * @param weighsCommon whether a value counts by its rows. A column that is unique but for a third
 *     of nulls is then worth nine values, as it is to someone who looks for the table's own rows
 */
record KeyWorth(ServerTable table, boolean weighsCommon) {
  /** An index will do if it finds at most this many times the rows that the best one would. */
  static final int SLACK = 8;

  /** About how many groups some keys divide the rows into. */
  double values(List<Index.Key> keys) {
    double product = keys.stream().mapToDouble(this::values).reduce(1, (a, b) -> a * b);
    return Math.min(product, (double) table.count());
  }

  /** Those of some keys that an index should have. */
  List<Index.Key> best(List<Index.Key> keys) {
    return telling(
        keys.stream().distinct().sorted(Comparator.comparingDouble(key -> -values(key))).toList());
  }

  /** The first keys, up to where they should tell all rows apart even if they are correlated. */
  List<Index.Key> telling(List<Index.Key> keys) {
    double values = 1;
    int length = 0;
    while (length < Math.min(Tuning.MOST_KEYS, keys.size())
        && values < table.count() * (length == 1 ? 1.0 / SLACK : SLACK)) {
      values *= values(keys.get(length++));
    }
    return keys.subList(0, length);
  }

  /** Whether the table has an index that does nearly as well as one of the best keys would. */
  boolean isServed(List<Index.Key> keys) {
    double wanted = values(best(keys));
    return table.indexes().stream()
        .map(index -> index.usable(keys))
        .anyMatch(usable -> !usable.isEmpty() && values(usable) * SLACK >= wanted);
  }

  /** Those of some keys that the index uses which finds the fewest rows by the fewest of them. */
  List<Index.Key> narrowest(List<Index.Key> keys) {
    return table.indexes().stream()
        .map(index -> index.usable(keys))
        .max(
            Comparator.<List<Index.Key>>comparingDouble(this::values)
                .thenComparingInt(usable -> -usable.size()))
        .orElse(List.of());
  }

  private double values(Index.Key key) {
    return (double) table.distinct(key.column(), weighsCommon);
  }
}
