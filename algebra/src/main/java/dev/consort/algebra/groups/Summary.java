package dev.consort.algebra.groups;

import dev.consort.algebra.Node;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of a summary table:
 *
 * <pre>
 * keys | results | set, if there are several | totals that no result already holds
 * </pre>
 *
 * The set is its {@link Grouping#mask} over all keys, which tells a null that means "all" from a
 * null in the data. A total held by a {@code sum} is null where it has no values.
 */
public final class Summary {
  private final List<Type> inputTypes;
  private final Grouping grouping;
  private final List<AggregateCall> calls;
  private final Map<Total, Integer> totals = new LinkedHashMap<>();
  private final List<Type> types = new ArrayList<>();

  private Summary(List<Type> inputTypes, Grouping grouping, List<AggregateCall> calls) {
    this.inputTypes = inputTypes;
    this.grouping = grouping;
    this.calls = calls;
    grouping.keys().forEach(key -> types.add(inputTypes.get(key)));
    calls.forEach(call -> types.add(call.type()));
    if (grouping.hasSeveralSets()) {
      types.add(Type.INT);
    }
  }

  /** The table in which a node is stored. */
  public static Summary of(Node.Aggregate node) {
    Summary summary = new Summary(node.inputTypes(), node.grouping(), node.calls());
    summary.addTotals();
    return summary;
  }

  /** Results without totals, for rows that will not be maintained. */
  public static Summary ofResults(List<Type> input, Grouping grouping, List<AggregateCall> calls) {
    return new Summary(input, grouping, calls);
  }

  private void addTotals() {
    List<Integer> moved = callsKept(Upkeep.DELTA);
    for (int call : moved) {
      AggregateFunction function = calls.get(call).function();
      if (function == AggregateFunction.COUNT || function == AggregateFunction.SUM) {
        Total.Kind kind = function == AggregateFunction.SUM ? Total.Kind.SUM : Total.Kind.COUNT;
        totals.putIfAbsent(Total.of(kind, calls.get(call), inputTypes), resultColumn(call));
      }
    }
    Stream<Total> needed =
        moved.stream().flatMap(call -> Total.behind(calls.get(call), inputTypes).stream());
    for (Total total : Stream.concat(Stream.of(Total.ROWS), needed).toList()) {
      if (totals.putIfAbsent(total, types.size()) == null) {
        types.add(total.type());
      }
    }
  }

  public List<Type> inputTypes() {
    return inputTypes;
  }

  public Grouping grouping() {
    return grouping;
  }

  public List<AggregateCall> calls() {
    return calls;
  }

  /** The types of all its columns. */
  public List<Type> types() {
    return List.copyOf(types);
  }

  /** The positions in {@link #calls} of those that are kept up in one of these ways. */
  public List<Integer> callsKept(Upkeep... ways) {
    return IntStream.range(0, calls.size())
        .filter(call -> List.of(ways).contains(Upkeep.of(calls.get(call), inputTypes)))
        .boxed()
        .toList();
  }

  /** Its totals, in order of column. */
  public List<Total> totals() {
    return List.copyOf(totals.keySet());
  }

  /** The totals that have a column of their own, in order. */
  public List<Total> hiddenTotals() {
    return totals().stream().filter(total -> column(total) >= resultColumn(calls.size())).toList();
  }

  public int column(Total total) {
    return Objects.requireNonNull(totals.get(total));
  }

  public int resultColumn(int call) {
    return grouping.keys().size() + call;
  }

  public int setColumn() {
    return resultColumn(calls.size());
  }

  /** The columns that tell one group from another: the keys, and the set if there are several. */
  public List<Integer> identity() {
    IntStream set = grouping.hasSeveralSets() ? IntStream.of(setColumn()) : IntStream.empty();
    return IntStream.concat(IntStream.range(0, grouping.keys().size()), set).boxed().toList();
  }

  /** Plans are compared, so that what was made for one can serve an equal one. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Summary that
        && inputTypes.equals(that.inputTypes)
        && grouping.equals(that.grouping)
        && calls.equals(that.calls)
        && totals.equals(that.totals);
  }

  @Override
  public int hashCode() {
    return Objects.hash(inputTypes, grouping, calls);
  }

  @Override
  public String toString() {
    return calls + " by " + grouping;
  }
}
