package dev.consort.algebra.groups;

import dev.consort.algebra.errors.Problem;
import java.util.List;

/**
 * The {@code GROUP BY} of an aggregate. Null keys group together. A row of one set holds null for
 * the keys outside that set, and the empty set has its one row even when the input has none.
 *
 * @param keys the input columns that some set groups by, each once
 * @param sets distinct subsets of {@code keys}, with {@code ROLLUP} and {@code CUBE} spelled out. A
 *     query that repeats a set is a sum of aggregates
 */
public record Grouping(List<Integer> keys, List<List<Integer>> sets) {
  public static final int MAX_SETS = 256;

  /** The most keys that several sets can have between them. */
  public static final int MAX_KEYS = 31;

  public Grouping {
    keys = List.copyOf(keys);
    sets = sets.stream().map(set -> set.stream().distinct().sorted().toList()).toList();
    if (sets.size() > MAX_SETS || (sets.size() > 1 && keys.size() > MAX_KEYS)) {
      String limit = "at most %d grouping sets, over at most %d columns";
      throw Problem.of(
              Problem.Category.LIMIT, "a query may have " + limit.formatted(MAX_SETS, MAX_KEYS))
          .exception();
    }
    List<Integer> used = sets.stream().flatMap(List::stream).distinct().sorted().toList();
    if (sets.isEmpty()
        || sets.stream().distinct().count() < sets.size()
        || !used.equals(keys.stream().sorted().toList())) {
      throw new IllegalArgumentException(sets + " are not distinct sets that cover " + keys);
    }
  }

  /** A plain {@code GROUP BY}, or none if there are no keys. */
  public static Grouping by(List<Integer> keys) {
    return new Grouping(keys, List.of(keys));
  }

  public boolean hasSeveralSets() {
    return sets.size() > 1;
  }

  /** {@code GROUPING(columns)} in a set: a bit per column that it leaves out, the last lowest. */
  public static long mask(List<Integer> columns, List<Integer> set) {
    long mask = 0;
    for (int column : columns) {
      mask = mask * 2 + (set.contains(column) ? 0 : 1);
    }
    return mask;
  }
}
