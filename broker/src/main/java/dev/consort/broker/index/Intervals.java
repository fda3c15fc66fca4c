package dev.consort.broker.index;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Subscriptions that want a number between two bounds. Either bound alone would wake about half of
 * them. Intervals of like width are kept together in order of their lower bounds, so those that can
 * reach a number lie in one short run of each group.
 */
final class Intervals {
  /** The bounds of one subscription. The upper may be the lesser, as two nodes can meet them. */
  record Interval(ProbeIndex index, double lower, double upper) {
    /** A power of two that is safely more than the width. */
    double reach() {
      return 4 * Math.scalb(1.0, Math.getExponent(Math.max(upper - lower, 0)));
    }
  }

  private final Map<Double, NavigableMap<Double, Set<Watch>>> byReach = new TreeMap<>();

  void add(Interval interval, Watch watch) {
    byReach
        .computeIfAbsent(interval.reach(), reach -> new TreeMap<>())
        .computeIfAbsent(interval.lower(), lower -> new LinkedHashSet<>(2))
        .add(watch);
  }

  void remove(Interval interval, Watch watch) {
    NavigableMap<Double, Set<Watch>> group = Objects.requireNonNull(byReach.get(interval.reach()));
    group.computeIfPresent(
        interval.lower(),
        (lower, watches) -> watches.remove(watch) && watches.isEmpty() ? null : watches);
    if (group.isEmpty()) {
      byReach.remove(interval.reach());
    }
  }

  /** Wakes at least those that overlap a message's values. */
  void wake(double least, double greatest, Hits hits) {
    byReach.forEach(
        (reach, group) ->
            group.subMap(least - reach, true, greatest, true).values().forEach(hits::wake));
  }
}
