package dev.consort.broker.index;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.values.Atomic;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files each subscription under the guard least likely to hold. A message then costs a lookup for
 * each value on an indexed path, and a check for each subscription that this wakes. The owner keeps
 * changes apart from lookups.
 */
public final class SubscriptionIndex {
  private static final double LIKELIHOOD_OF_AN_INTERVAL = 0.05;

  private final Map<Integer, Map<Probe, ProbeIndex>> byPath = new HashMap<>();
  private final Set<Watch> unguarded = new LinkedHashSet<>();

  /** The shared condition, which is held until the watch that is given it is removed. */
  public Condition acquire(Probe probe, Condition.Relation relation, @Nullable Atomic constant) {
    return byPath
        .computeIfAbsent(probe.path().id(), path -> new LinkedHashMap<>(2))
        .computeIfAbsent(probe, ProbeIndex::new)
        .acquire(relation, constant);
  }

  public void add(Watch watch) {
    double best = Double.POSITIVE_INFINITY;
    for (List<Integer> guard : watch.guards) {
      double likelihood = guard.stream().mapToDouble(i -> watch.conditions[i].likelihood()).sum();
      if (likelihood < best) {
        best = likelihood;
        watch.trigger = guard;
      }
    }
    if (best > LIKELIHOOD_OF_AN_INTERVAL && fileByInterval(watch)) {
      return;
    }
    if (watch.guards.isEmpty()) {
      unguarded.add(watch);
    }
    for (int number : watch.trigger) {
      Condition condition = watch.conditions[number];
      condition.triggers.add(watch);
      condition.index.refile(condition);
    }
  }

  private static boolean fileByInterval(Watch watch) {
    for (List<Integer> guard : watch.guards) {
      Condition lower = bound(watch, guard, Condition.Relation.AT_LEAST);
      for (int i = 0; lower != null && i < watch.guards.size(); i++) {
        Condition upper = bound(watch, watch.guards.get(i), Condition.Relation.AT_MOST);
        if (upper != null && upper.index == lower.index) {
          watch.trigger = guard;
          lower
              .index
              .intervalsWithin(watch.holderOf(guard.get(0), watch.guards.get(i).get(0)))
              .add(new Intervals.Interval((Double) lower.key, (Double) upper.key), watch);
          return true;
        }
      }
    }
    return false;
  }

  /** The guard's condition, if it is a single bound on a number, of a size fit for arithmetic. */
  private static @Nullable Condition bound(
      Watch watch, List<Integer> guard, Condition.Relation relation) {
    Condition only = guard.size() == 1 ? watch.conditions[guard.get(0)] : null;
    return (only != null
            && only.relation == relation
            && only.key instanceof Double number
            && Math.abs(number) < Float.MAX_VALUE)
        ? only
        : null;
  }

  public void remove(Watch watch) {
    if (watch.filing != null) {
      watch.filing.among().remove(watch.filing);
    }
    unguarded.remove(watch);
    for (int number : watch.trigger) {
      Condition condition = watch.conditions[number];
      condition.triggers.remove(watch);
      condition.index.refile(condition);
    }
    for (Condition condition : watch.conditions) {
      ProbeIndex index = condition.index;
      index.release(condition);
      if (index.users == 0) {
        byPath.computeIfPresent(
            index.probe.path().id(),
            (path, probes) -> {
              probes.remove(index.probe);
              return probes.isEmpty() ? null : probes;
            });
      }
    }
  }

  public Hits lookUp(Message message, PathStreams streams) {
    Hits hits = new Hits(unguarded);
    streams.forEachMatchedPath(
        path -> {
          for (ProbeIndex index : byPath.getOrDefault(path, Map.of()).values()) {
            index.probe(message, streams, hits);
          }
        });
    return hits;
  }
}
