package dev.consort.broker.index;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Subscriptions that want a number between two bounds. Either bound alone would wake about half of
 * them. Intervals of like width are kept together, in buckets by their lower bounds, so those that
 * can reach a number lie in one or two buckets of each group.
 */
final class Intervals {
  /** The bounds of one subscription. The upper may be the lesser, as two nodes can meet them. */
  record Interval(double lower, double upper) {
    /** The power of two above the width. Rounding keeps order, so it never makes this too short. */
    double reach() {
      return 2 * Math.scalb(1.0, Math.getExponent(Math.max(upper - lower, 0)));
    }
  }

  /** Where a subscription is filed. */
  record Filing(Intervals among, IntervalBucket bucket, int position) {}

  static final Interval EVERYTHING =
      new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** Passing over a bucket's bounds is much cheaper than finding the bucket. */
  private static final int REACHES_PER_BUCKET = 8;

  private final Map<Double, NavigableMap<Double, IntervalBucket>> byReach = new TreeMap<>();

  void add(Interval interval, Watch watch) {
    double reach = interval.reach();
    IntervalBucket bucket =
        byReach
            .computeIfAbsent(reach, absent -> new TreeMap<>())
            .computeIfAbsent(bucketOf(interval.lower, reach), absent -> new IntervalBucket());
    watch.filing = new Filing(this, bucket, bucket.add(interval, watch));
  }

  void remove(Filing filing) {
    Interval interval = filing.bucket.interval(filing.position);
    filing.bucket.moveLastTo(filing.position).filing = filing;
    if (filing.bucket.isEmpty()) {
      var group = Objects.requireNonNull(byReach.get(interval.reach()));
      group.remove(bucketOf(interval.lower, interval.reach()));
      if (group.isEmpty()) {
        byReach.remove(interval.reach());
      }
    }
  }

  boolean isEmpty() {
    return byReach.isEmpty();
  }

  /** Wakes those that hold one of some sorted values. No bucket is passed over twice. */
  void wakeAround(double[] sorted, Hits hits) {
    byReach.forEach(
        (reach, group) -> {
          double passed = Double.NEGATIVE_INFINITY;
          for (double value : sorted) {
            double last = bucketOf(value, reach);
            if (last > passed) {
              double first = Math.max(Math.nextUp(passed), bucketOf(value - reach, reach));
              forEach(group, first, last, bucket -> bucket.wakeAround(sorted, hits));
              passed = last;
            }
          }
        });
  }

  /** Wakes those that overlap a span of values. */
  void wake(Interval span, Hits hits) {
    byReach.forEach(
        (reach, group) ->
            forEach(
                group,
                bucketOf(span.lower - reach, reach),
                bucketOf(span.upper, reach),
                bucket -> bucket.wake(span, hits)));
  }

  private static void forEach(
      NavigableMap<Double, IntervalBucket> group,
      double first,
      double last,
      Consumer<IntervalBucket> action) {
    var each = group.floorEntry(last);
    while (each != null && each.getKey() >= first) {
      action.accept(each.getValue());
      each = each.getKey() > first ? group.lowerEntry(each.getKey()) : null;
    }
  }

  /** It never falls as the bound rises. A bound that is too large to round stands for itself. */
  private static double bucketOf(double lower, double reach) {
    double width = REACHES_PER_BUCKET * reach;
    double rounded = Math.floor(lower / width) * width;
    return (Double.isInfinite(rounded) ? lower : rounded) + 0.0;
  }
}
