package dev.consort.join;

/**
 * Estimates where the next row will fall. All counts fade, so the estimate follows a shift in
 * either side's keys or in the sides' speeds.
 */
final class ArrivalStatistics {
  /** Keys need more evidence than speeds do, and so fade more slowly. */
  private static final int KEY_HALF_LIFE_IN_MEMORIES = 2;

  private static final class Counts {
    final float[] byBucket;
    double total;
    long sinceHalved;
    double recent;

    Counts(int buckets) {
      byBucket = new float[buckets];
    }
  }

  private final Counts left;
  private final Counts right;
  private final long halfLife;
  private long sinceSpeedsHalved;

  ArrivalStatistics(int buckets, int memoryRows) {
    left = new Counts(buckets);
    right = new Counts(buckets);
    halfLife = Math.max(memoryRows, buckets / 4);
  }

  void observe(Side side, int bucket) {
    Counts counts = side.choose(left, right);
    counts.byBucket[bucket]++;
    counts.total++;
    counts.recent++;
    if (++counts.sinceHalved == KEY_HALF_LIFE_IN_MEMORIES * halfLife) {
      counts.sinceHalved = 0;
      counts.total /= 2;
      for (int i = 0; i < counts.byBucket.length; i++) {
        counts.byBucket[i] /= 2;
      }
    }
    if (++sinceSpeedsHalved == halfLife) {
      sinceSpeedsHalved = 0;
      left.recent /= 2;
      right.recent /= 2;
    }
  }

  /** The faded number of a side's arrivals, by bucket. */
  float[] counts(Side side) {
    return side.choose(left, right).byBucket;
  }

  /**
   * What turns one of those counts into the chance that the next row is of that side and bucket.
   */
  float chancePerCount(Side side) {
    Counts counts = side.choose(left, right);
    return counts.total == 0
        ? 0
        : (float) (counts.recent / (left.recent + right.recent) / counts.total);
  }
}
