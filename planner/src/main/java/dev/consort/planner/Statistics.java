package dev.consort.planner;

import dev.consort.algebra.plan.Delta;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What is known of a stored node.
 *
 * @param nullable per column, whether it may hold a null or may have held one since it was created.
 *     Columns that never did are matched by plain equality, which databases do far better
 */
public record Statistics(long rows, List<Boolean> nullable) {
  public static Statistics empty(int columns) {
    return new Statistics(0, Collections.nCopies(columns, false));
  }

  public Statistics after(Delta delta) {
    return new Statistics(rows + delta.inserted() - delta.deleted(), nullable);
  }

  /** With nulls also where {@code more} has them. */
  public Statistics admitting(List<Boolean> more) {
    return new Statistics(
        rows,
        IntStream.range(0, nullable.size())
            .mapToObj(column -> nullable.get(column) || more.get(column))
            .toList());
  }
}
