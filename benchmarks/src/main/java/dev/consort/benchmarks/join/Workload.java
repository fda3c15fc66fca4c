package dev.consort.benchmarks.join;

import dev.consort.join.Side;
import java.util.Arrays;
import java.util.Random;

/**
 * Both inputs of Tao et al.'s experiment, as one sequence of arrivals with the time of each. Keys
 * follow Zipf's law; reversed, the right side's most frequent key is the left side's rarest.
 */
final class Workload {
  static final int KEYS = 10_000;
  private static final double NANOS_PER_ROW = 2000;
  private static final double MEAN_ROWS_BETWEEN_STALLS = 50_000;
  private static final double MEAN_STALL_NANOS = 25e6;

  final int[] keys;
  final long[] dueNanos;
  private final int rightPerLeft;

  Workload(int leftRows, int rightPerLeft, double skew, boolean reversed, boolean stalls) {
    this.rightPerLeft = rightPerLeft;
    keys = new int[leftRows * (1 + rightPerLeft)];
    dueNanos = new long[keys.length];
    var cumulative = new double[KEYS];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -skew));
    Arrays.parallelPrefix(cumulative, Double::sum);
    var keyDraws = new Random(1);
    var stallDraws = new Random(2);
    double now = 0;
    for (int row = 0; row < keys.length; row++) {
      int found = Arrays.binarySearch(cumulative, keyDraws.nextDouble() * cumulative[KEYS - 1]);
      int rank = found < 0 ? -found - 1 : found;
      keys[row] = reversed && side(row) == Side.RIGHT ? KEYS - rank : rank + 1;
      boolean stall = stalls && stallDraws.nextDouble() < 1 / MEAN_ROWS_BETWEEN_STALLS;
      now += NANOS_PER_ROW + (stall ? stallDraws.nextExponential() * MEAN_STALL_NANOS : 0);
      dueNanos[row] = (long) now;
    }
  }

  Side side(int row) {
    return row % (1 + rightPerLeft) == 0 ? Side.LEFT : Side.RIGHT;
  }

  long halfTimeNanos() {
    return dueNanos[keys.length / 2];
  }

  /** The size of the join of the first so many arrivals, from their counts by key. */
  long results(int arrivals) {
    var left = new long[KEYS + 1];
    var right = new long[KEYS + 1];
    long results = 0;
    for (int row = 0; row < arrivals; row++) {
      results += side(row).choose(right, left)[keys[row]];
      side(row).choose(left, right)[keys[row]]++;
    }
    return results;
  }
}
