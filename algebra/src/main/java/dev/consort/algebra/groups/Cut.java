package dev.consort.algebra.groups;

import java.util.List;

/**
 * Which rows of an ordered partition to keep: those after the first {@code offset}, up to {@code
 * limit} of them. Ties follow {@link SortKey#total}.
 *
 * @param limit a number of rows, or {@link #ALL}
 * @param withTies whether the peers of the last row kept are kept too, as by {@code rank() <= n}
 */
public record Cut(List<SortKey> order, long offset, long limit, boolean withTies) {
  public static final long ALL = Long.MAX_VALUE;

  public Cut {
    order = List.copyOf(order);
    if (offset < 0 || limit < 0) {
      throw Calls.invalid("LIMIT and OFFSET cannot be negative");
    }
  }

  /** The position of the last row kept, from 1. */
  public long end() {
    return limit > ALL - offset ? ALL : offset + limit;
  }
}
