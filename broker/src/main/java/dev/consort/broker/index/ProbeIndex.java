package dev.consort.broker.index;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.SchemaCasts;
import dev.consort.broker.values.SchemaNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The constants of one probe: hashed for equality and substrings, and sorted for ranges. */
final class ProbeIndex {
  final Probe probe;

  int users;

  private final Map<Object, Condition> equal = new HashMap<>();
  private final NavigableMap<Object, Condition> atLeast = new TreeMap<>(ProbeIndex::compare);
  private final NavigableMap<Object, Condition> atMost = new TreeMap<>(ProbeIndex::compare);
  private final Intervals intervals = new Intervals();

  /** The intervals whose two bounds must be met inside one node, by the path of that node. */
  private final Map<PathState, Intervals> intervalsByHolder = new LinkedHashMap<>();

  private final Substrings substrings = new Substrings();
  private HashFilter filter = new HashFilter(0);

  /** The ranges that trigger a subscription. The others are only checked, and never listed. */
  private final NavigableMap<Object, Condition> triggeringAtLeast =
      new TreeMap<>(ProbeIndex::compare);

  private final NavigableMap<Object, Condition> triggeringAtMost =
      new TreeMap<>(ProbeIndex::compare);

  ProbeIndex(Probe probe) {
    this.probe = probe;
  }

  Condition acquire(Condition.Relation relation, @Nullable Atomic constant) {
    Object key = key(constant);
    Condition condition =
        conditions(relation).computeIfAbsent(key, absent -> new Condition(this, relation, key));
    if (condition.users++ == 0 && relation == Condition.Relation.EQUAL) {
      admit(key);
    }
    users++;
    return condition;
  }

  private void admit(Object key) {
    if (filter.isFull()) {
      filter = new HashFilter(equal.size() * (probe.reading() == Probe.Reading.SUBSTRINGS ? 2 : 1));
      equal.keySet().forEach(this::admit);
      return;
    }
    filter.add(key.hashCode());
    if (probe.reading() == Probe.Reading.SUBSTRINGS) {
      substrings.admit((String) key, filter);
    }
  }

  Intervals intervalsWithin(@Nullable PathState holder) {
    return holder == null
        ? intervals
        : intervalsByHolder.computeIfAbsent(holder, path -> new Intervals());
  }

  void release(Condition condition) {
    intervalsByHolder.values().removeIf(Intervals::isEmpty);
    users--;
    if (--condition.users == 0) {
      conditions(condition.relation).remove(condition.key);
    }
  }

  /** Takes note that a condition has gained or lost subscriptions to trigger. */
  void refile(Condition condition) {
    if (condition.relation != Condition.Relation.EQUAL) {
      (condition.relation == Condition.Relation.AT_LEAST ? triggeringAtLeast : triggeringAtMost)
          .compute(condition.key, (key, old) -> condition.triggers.isEmpty() ? null : condition);
    }
  }

  /** Records which of the conditions a message meets. */
  void probe(Message message, PathStreams streams, Hits hits) {
    NodeSlice nodes = streams.of(probe.path());
    boolean readable =
        switch (probe.reading()) {
          case PRESENCE -> {
            hits.meet(Objects.requireNonNull(equal.get("")));
            yield true;
          }
          case SUBSTRINGS -> {
            probeSubstrings(message, nodes, hits);
            yield true;
          }
          case TEXT, NUMBER, MOMENT -> probeValues(message, nodes, streams, hits);
        };
    if (!readable || hasSeveralPer(probe.onePer(), message, nodes, streams)) {
      intervals.wake(Intervals.EVERYTHING, hits);
      intervalsByHolder.values().forEach(held -> held.wake(Intervals.EVERYTHING, hits));
      hits.doubt(
          this,
          Stream.of(equal, triggeringAtLeast, triggeringAtMost)
              .flatMap(all -> all.values().stream()));
    }
  }

  /** False if a value that has to be a number or a moment is not. */
  private boolean probeValues(Message message, NodeSlice nodes, PathStreams streams, Hits hits) {
    List<Double> numbers = intervalsByHolder.isEmpty() ? null : new ArrayList<>();
    boolean ranges = !atLeast.isEmpty() || !atMost.isEmpty();
    Object least = null;
    Object greatest = null;
    for (int i = 0; i < nodes.size(); i++) {
      Object key = value(message, nodes.id(i));
      if (probe.reading() != Probe.Reading.TEXT) {
        Double number = number((String) key);
        if (number == null) {
          return false;
        }
        if (number.isNaN()) {
          continue;
        }
        key = number + 0.0;
        if (numbers != null) {
          numbers.add(number + 0.0);
        }
      }
      Condition condition = filter.mayHold(key.hashCode()) ? equal.get(key) : null;
      if (condition != null) {
        hits.meet(condition).add(nodes.id(i));
      }
      if (ranges) {
        least = least == null || compare(key, least) < 0 ? key : least;
        greatest = greatest == null || compare(key, greatest) > 0 ? key : greatest;
      }
    }
    if (least != null && greatest != null) {
      hits.span(this, least, greatest);
      if (least instanceof Double from && greatest instanceof Double to) {
        var span = new Intervals.Interval(from, to);
        intervals.wake(span, hits);
        for (Map.Entry<PathState, Intervals> held : intervalsByHolder.entrySet()) {
          if (hasSeveralPer(held.getKey(), message, nodes, streams)) {
            held.getValue().wake(span, hits);
          } else {
            held.getValue().wakeAround(Objects.requireNonNull(numbers), hits);
          }
        }
      }
      triggeringAtLeast.headMap(greatest, true).values().forEach(met -> hits.wake(met.triggers));
      triggeringAtMost.tailMap(least, true).values().forEach(met -> hits.wake(met.triggers));
    }
    return true;
  }

  private void probeSubstrings(Message message, NodeSlice nodes, Hits hits) {
    int scannedUntil = 0;
    for (int i = 0; i < nodes.size(); i++) {
      int node = nodes.id(i);
      if (node < scannedUntil && message.kind(node) == NodeKind.ELEMENT) {
        // Its text has been scanned as part of an element around it.
        hits.loseTrack(this);
        continue;
      }
      substrings.scan(
          value(message, node),
          filter,
          found -> {
            Condition condition = equal.get(found);
            if (condition != null) {
              hits.meet(condition).addUnlessLast(node);
            }
          });
      scannedUntil = Math.max(scannedUntil, message.end(node));
    }
  }

  private static boolean hasSeveralPer(
      @Nullable PathState holder, Message message, NodeSlice nodes, PathStreams streams) {
    if (holder == null || nodes.size() < 2) {
      return false;
    }
    NodeSlice holders = streams.of(holder);
    for (int i = 0; i < holders.size(); i++) {
      if (nodes.between(holders.id(i) + 1, message.end(holders.id(i))).size() > 1) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Double number(String text) {
    if (probe.rewrite() == null) {
      return SchemaNumbers.parse(text);
    }
    Atomic.Moment moment = SchemaCasts.tryMoment(probe.rewrite(), text);
    return moment == null ? null : moment.seconds();
  }

  private String value(Message message, int node) {
    String value = message.value(node);
    return probe.rewrite() == null ? value : probe.rewrite().rewrite(value);
  }

  private Map<Object, Condition> conditions(Condition.Relation relation) {
    return switch (relation) {
      case EQUAL -> equal;
      case AT_LEAST -> atLeast;
      case AT_MOST -> atMost;
    };
  }

  private Object key(@Nullable Atomic constant) {
    if (constant instanceof Atomic.Numeric number) {
      return number.toDouble() + 0.0;
    }
    if (constant instanceof Atomic.Moment moment) {
      return moment.seconds();
    }
    String text = constant == null ? "" : constant.text();
    return probe.reading() == Probe.Reading.SUBSTRINGS ? Substrings.key(text) : text;
  }

  static int compare(Object left, Object right) {
    return left instanceof Double number
        ? number.compareTo((Double) right)
        : Comparison.compare(new Atomic.Text((String) left), new Atomic.Text((String) right));
  }
}
