package dev.consort.algebra.groups;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One column of an order. Text sorts by code point, and NaN after every other float. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
  /** Ascending, with nulls last. */
  public static SortKey ascending(int column) {
    return new SortKey(column, false, false);
  }

  /** An order in which only equal rows tie: {@code order}, then each other column ascending. */
  public static List<SortKey> total(List<SortKey> order, int width) {
    Stream<SortKey> remaining =
        IntStream.range(0, width)
            .filter(column -> order.stream().noneMatch(key -> key.column() == column))
            .mapToObj(SortKey::ascending);
    return Stream.concat(order.stream(), remaining).toList();
  }
}
