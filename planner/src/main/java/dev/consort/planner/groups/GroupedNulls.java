package dev.consort.planner.groups;

import dev.consort.algebra.Node;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.WindowCall;
import java.util.List;
import java.util.function.IntPredicate;

/** Which columns of a grouped node can hold a null. */
public final class GroupedNulls {
  private GroupedNulls() {}

  /** Whether a column of the node can be null, given which columns of its input can. */
  public static boolean canBeNull(Node.Grouped node, int column, IntPredicate input) {
    if (node instanceof Node.Aggregate aggregate) {
      Grouping grouping = aggregate.grouping();
      int keys = grouping.keys().size();
      if (column >= keys) {
        boolean canBeEmpty = grouping.sets().contains(List.of());
        return canBeNull(aggregate.calls().get(column - keys), canBeEmpty, input);
      }
      Integer key = grouping.keys().get(column);
      return input.test(key) || !grouping.sets().stream().allMatch(set -> set.contains(key));
    }
    int width = node.inputTypes().size();
    if (node instanceof Node.Window window && column >= width) {
      WindowCall call = window.calls().get(column - width);
      return call instanceof WindowCall.Aggregated aggregated
          ? canBeNull(aggregated.call(), true, input)
          : !((WindowCall.Positional) call).arguments().isEmpty();
    }
    return input.test(column);
  }

  private static boolean canBeNull(AggregateCall call, boolean canBeEmpty, IntPredicate input) {
    return switch (call.function()) {
      case COUNT, REGR_COUNT, GROUPING -> false;
      case SUM, AVG, MIN, MAX, BOOL_AND, BOOL_OR, PERCENTILE_CONT, PERCENTILE_DISC ->
          canBeEmpty || call.isFiltered() || input.test(call.arguments().get(0));
      default -> true;
    };
  }
}
