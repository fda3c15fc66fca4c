package dev.consort.broker.index;

import dev.consort.broker.index.Intervals.Interval;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Some intervals in no order. Their bounds lie side by side, so one that is not met is not fetched.
 */
final class IntervalBucket {
  private final List<Watch> watches = new ArrayList<>(1);
  private double[] bounds = new double[2];

  /** Gives its position. */
  int add(Interval interval, Watch watch) {
    int position = watches.size();
    if (2 * position == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * position] = interval.lower();
    bounds[2 * position + 1] = interval.upper();
    watches.add(watch);
    return position;
  }

  Interval interval(int position) {
    return new Interval(bounds[2 * position], bounds[2 * position + 1]);
  }

  /** Removes the one at a position, and gives the subscription that was the last. */
  Watch moveLastTo(int position) {
    int last = watches.size() - 1;
    System.arraycopy(bounds, 2 * last, bounds, 2 * position, 2);
    watches.set(position, watches.get(last));
    return watches.remove(last);
  }

  boolean isEmpty() {
    return watches.isEmpty();
  }

  void wake(Interval span, Hits hits) {
    for (int i = 0; i < watches.size(); i++) {
      if (bounds[2 * i] <= span.upper() && bounds[2 * i + 1] >= span.lower()) {
        hits.wake(watches.get(i));
      }
    }
  }

  void wakeAround(double[] sorted, Hits hits) {
    for (int i = 0; i < watches.size(); i++) {
      int found = Arrays.binarySearch(sorted, bounds[2 * i]);
      int next = found >= 0 ? found : -found - 1;
      if (next < sorted.length && sorted[next] <= bounds[2 * i + 1]) {
        hits.wake(watches.get(i));
      }
    }
  }
}
