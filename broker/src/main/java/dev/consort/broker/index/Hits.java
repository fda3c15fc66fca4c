package dev.consort.broker.index;

import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.QueryRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions that one message meets, and the subscriptions that those wake. */
public final class Hits {
  /** The extremes of a probe's values, and all of them if they are numbers. */
  record Span(Object least, Object greatest, @Nullable NodeNumbers numbers) {}

  private final IdentityHashMap<Condition, NodeBuffer> met = new IdentityHashMap<>(64);
  private final IdentityHashMap<ProbeIndex, Span> spans = new IdentityHashMap<>();
  private final Set<ProbeIndex> doubted = new HashSet<>();
  private final Set<ProbeIndex> untracked = new HashSet<>();
  private final List<Watch> woken = new ArrayList<>();

  /** Never read: it keeps the compiler from dropping reads. */
  long fetched;

  Hits(Collection<Watch> unguarded) {
    woken.addAll(unguarded);
  }

  /** The woken subscriptions whose every guard holds, in the order in which they were added. */
  public List<Watch> candidates() {
    // This loop decides nothing, so the processor fetches many subscriptions at once.
    for (Watch watch : woken) {
      fetched += watch.conditions.length;
    }
    List<Watch> passed = new ArrayList<>();
    for (Watch watch : woken) {
      if (passes(watch)) {
        passed.add(watch);
      }
    }
    passed.sort(Comparator.comparingLong(Watch::order));
    List<Watch> distinct = new ArrayList<>(passed.size());
    for (Watch watch : passed) {
      if (distinct.isEmpty() || distinct.get(distinct.size() - 1) != watch) {
        distinct.add(watch);
      }
    }
    return distinct;
  }

  /**
   * The nodes that meet a condition, of which those outside the holders may be left out; or null if
   * the query has to find out itself.
   */
  public @Nullable NodeSlice meetingNodes(Condition condition, NodeSlice holders, QueryRun run) {
    if (isDoubted(condition) || untracked.contains(condition.index)) {
      return null;
    }
    if (condition.relation != Condition.Relation.EQUAL) {
      Span span = spans.get(condition.index);
      return span == null || span.numbers() == null
          ? null
          : span.numbers().meeting(condition, holders, run);
    }
    NodeBuffer nodes = met.get(condition);
    return nodes == null ? NodeSlice.EMPTY : nodes.inOrder();
  }

  NodeBuffer meet(Condition condition) {
    NodeBuffer nodes = met.get(condition);
    if (nodes == null) {
      nodes = new NodeBuffer();
      met.put(condition, nodes);
      wake(condition.triggers);
    }
    return nodes;
  }

  void wake(Watch watch) {
    woken.add(watch);
  }

  void wake(Watches watches) {
    watches.addTo(woken);
  }

  /** Notes that some nodes which meet an index's conditions are not listed. */
  void loseTrack(ProbeIndex index) {
    untracked.add(index);
  }

  void span(ProbeIndex index, Span span) {
    spans.put(index, span);
  }

  /** Lets all of an index's conditions hold, so that the queries run and meet their errors. */
  void doubt(ProbeIndex index, Stream<Condition> conditions) {
    doubted.add(index);
    conditions.forEach(condition -> wake(condition.triggers));
  }

  private boolean passes(Watch watch) {
    for (int i = 0; i < watch.guards.size(); i++) {
      List<Integer> guard = watch.guards.get(i);
      boolean holds = false;
      for (int j = 0; j < guard.size() && !holds; j++) {
        holds = holds(watch.conditions[guard.get(j)]);
      }
      if (!holds) {
        return false;
      }
    }
    return true;
  }

  private boolean holds(Condition condition) {
    if (isDoubted(condition)) {
      return true;
    }
    if (condition.relation == Condition.Relation.EQUAL) {
      return met.containsKey(condition);
    }
    Span span = spans.get(condition.index);
    return span != null
        && (condition.relation == Condition.Relation.AT_LEAST
            ? ProbeIndex.compare(span.greatest(), condition.key) >= 0
            : ProbeIndex.compare(span.least(), condition.key) <= 0);
  }

  private boolean isDoubted(Condition condition) {
    return !doubted.isEmpty() && doubted.contains(condition.index);
  }
}
