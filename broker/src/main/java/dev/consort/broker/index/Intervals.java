package dev.consort.broker.index;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Subscriptions that want a number between two bounds. Either bound alone would wake about half of
 * them. Intervals of like width are kept together in order of their lower bounds, so those that can
 * reach a number lie in one short run of each group.
 */
final class Intervals {
  /** The bounds of one subscription. The upper may be the lesser, as two nodes can meet them. */
  record Interval(double lower, double upper) {
    /** A power of two that is safely more than the width. */
    double reach() {
      return 4 * Math.scalb(1.0, Math.getExponent(Math.max(upper - lower, 0)));
    }
  }

  static final Interval EVERYTHING =
      new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  private static final Comparator<Interval> BY_BOUNDS =
      (one, other) ->
          one.lower != other.lower
              ? Double.compare(one.lower, other.lower)
              : Double.compare(one.upper, other.upper);

  private final Map<Double, NavigableMap<Interval, Watches>> byReach = new TreeMap<>();

  void add(Interval interval, Watch watch) {
    byReach
        .computeIfAbsent(interval.reach(), reach -> new TreeMap<>(BY_BOUNDS))
        .computeIfAbsent(interval, bounds -> new Watches())
        .add(watch);
  }

  void remove(Interval interval, Watch watch) {
    NavigableMap<Interval, Watches> group = Objects.requireNonNull(byReach.get(interval.reach()));
    Watches watches = Objects.requireNonNull(group.get(interval));
    watches.remove(watch);
    if (watches.isEmpty()) {
      group.remove(interval);
    }
    if (group.isEmpty()) {
      byReach.remove(interval.reach());
    }
  }

  boolean isEmpty() {
    return byReach.isEmpty();
  }

  /** Wakes those that hold one of some values. Each is looked at once, however many it holds. */
  void wakeAround(List<Double> values, Hits hits) {
    double[] sorted = values.stream().mapToDouble(value -> value).sorted().toArray();
    byReach.forEach(
        (reach, group) -> {
          double passed = Double.NEGATIVE_INFINITY;
          for (double value : sorted) {
            // Those that start by an earlier value have been woken by it, or ended before it.
            wake(
                group,
                Math.max(Math.nextUp(passed), value - reach),
                new Interval(value, value),
                hits);
            passed = value;
          }
        });
  }

  /** Wakes those that overlap a span of values. */
  void wake(Interval span, Hits hits) {
    byReach.forEach((reach, group) -> wake(group, span.lower - reach, span, hits));
  }

  private static void wake(
      NavigableMap<Interval, Watches> group, double leastLower, Interval span, Hits hits) {
    var first = new Interval(leastLower, Double.NEGATIVE_INFINITY);
    for (Map.Entry<Interval, Watches> each : group.tailMap(first, true).entrySet()) {
      if (each.getKey().lower > span.upper) {
        break;
      } else if (each.getKey().upper >= span.lower) {
        hits.wake(each.getValue());
      }
    }
  }
}
