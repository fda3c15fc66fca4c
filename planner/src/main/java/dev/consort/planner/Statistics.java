package dev.consort.planner;

import dev.consort.algebra.plan.Delta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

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
    Statistics wider = this;
    for (int column = 0; column < nullable.size(); column++) {
      if (more.get(column) && !nullable.get(column)) {
        List<Boolean> columns = new ArrayList<>(wider.nullable());
        columns.set(column, true);
        wider = new Statistics(rows, List.copyOf(columns));
      }
    }
    return wider;
  }
}
