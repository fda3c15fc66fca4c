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
import java.util.HashMap;
import java.util.LinkedHashMap;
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
          case TEXT -> {
            probeTexts(message, nodes, hits);
            yield true;
          }
          case NUMBER, MOMENT -> probeNumbers(message, nodes, streams, hits);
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

  private void probeTexts(Message message, NodeSlice nodes, Hits hits) {
    boolean ranges = hasRanges();
    String least = null;
    String greatest = null;
    for (int i = 0; i < nodes.size(); i++) {
      String text = value(message, nodes.id(i));
      meetIfEqual(text, nodes.id(i), hits);
      if (ranges) {
        least = least == null || compare(text, least) < 0 ? text : least;
        greatest = greatest == null || compare(text, greatest) > 0 ? text : greatest;
      }
    }
    if (least != null && greatest != null) {
      meetRanges(new Hits.Span(least, greatest, null), hits);
    }
  }

  /** False if a value that has to be a number or a moment is not. */
  private boolean probeNumbers(Message message, NodeSlice nodes, PathStreams streams, Hits hits) {
    double[] numbers = new double[nodes.size()];
    for (int i = 0; i < numbers.length; i++) {
      Double number = number(value(message, nodes.id(i)));
      if (number == null) {
        return false;
      }
      numbers[i] = number + 0.0;
      if (!number.isNaN()) {
        meetIfEqual(numbers[i], nodes.id(i), hits);
      }
    }
    if (!hasRanges()) {
      return true;
    }
    var read = new NodeNumbers(nodes, numbers);
    double[] sorted = read.sorted();
    if (sorted.length > 0) {
      var span = new Intervals.Interval(sorted[0], sorted[sorted.length - 1]);
      meetRanges(new Hits.Span(span.lower(), span.upper(), read), hits);
      intervals.wake(span, hits);
      for (Map.Entry<PathState, Intervals> held : intervalsByHolder.entrySet()) {
        if (hasSeveralPer(held.getKey(), message, nodes, streams)) {
          held.getValue().wake(span, hits);
        } else {
          held.getValue().wakeAround(sorted, hits);
        }
      }
    }
    return true;
  }

  private boolean hasRanges() {
    return !atLeast.isEmpty() || !atMost.isEmpty();
  }

  private void meetIfEqual(Object key, int node, Hits hits) {
    Condition condition = filter.mayHold(key.hashCode()) ? equal.get(key) : null;
    if (condition != null) {
      hits.meet(condition).add(node);
    }
  }

  private void meetRanges(Hits.Span span, Hits hits) {
    hits.span(this, span);
    triggeringAtLeast
        .headMap(span.greatest(), true)
        .values()
        .forEach(met -> hits.wake(met.triggers));
    triggeringAtMost.tailMap(span.least(), true).values().forEach(met -> hits.wake(met.triggers));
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
