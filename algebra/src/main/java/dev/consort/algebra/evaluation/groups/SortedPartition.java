package dev.consort.algebra.evaluation.groups;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a partition in a window's order, in runs of peers. Places count from 0. */
final class SortedPartition {
  private final List<@Nullable Object[]> rows;
  private final int[] runs;

  /** Where each run starts, and then the number of rows. */
  private final int[] starts;

  private final int runCount;

  SortedPartition(List<@Nullable Object[]> partition, RowOrder order, RowOrder peers) {
    rows = new ArrayList<>(partition);
    rows.sort(order);
    runs = new int[rows.size()];
    starts = new int[rows.size() + 1];
    int count = 0;
    for (int place = 0; place < rows.size(); place++) {
      if (place == 0 || peers.compare(rows.get(place - 1), rows.get(place)) != 0) {
        starts[count++] = place;
      }
      runs[place] = count - 1;
    }
    starts[count] = rows.size();
    runCount = count;
  }

  int size() {
    return rows.size();
  }

  @Nullable Object[] row(int place) {
    return rows.get(place);
  }

  /** How many runs come before a row's own. */
  int run(int place) {
    return runs[place];
  }

  /**
   * Where the run starts that lies so many after a row's own, or else the nearer end of the rows.
   */
  int runStart(int place, long later) {
    return starts[(int) Math.max(0, Math.min(runCount, runs[place] + later))];
  }
}
