package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import java.util.List;

/** The calls that an ordered index answers by looking at one or two of its values. */
public final class SortedResult {
  private SortedResult() {}

  /** Whether the call is a minimum, a maximum or a percentile. */
  public static boolean answers(AggregateCall call) {
    return call.function().isPercentile()
        || call.function() == AggregateFunction.MIN
        || call.function() == AggregateFunction.MAX;
  }

  /**
   * Compiles a call that it {@link #answers}. The result is read from the values that pass the
   * call's filter and are not null, with every copy, ascending whatever the call's own order.
   */
  public static Scalar<List<?>> of(AggregateCall call) {
    if (!call.function().isPercentile()) {
      boolean isFirst = call.function() == AggregateFunction.MIN;
      return values -> values.isEmpty() ? null : at(values, 0, !isFirst);
    }
    double fraction = Double.parseDouble(call.constant());
    boolean descends = !call.order().isEmpty();
    if (call.function() == AggregateFunction.PERCENTILE_DISC) {
      return values ->
          values.isEmpty()
              ? null
              : at(values, Math.max(0, Math.ceil(fraction * values.size()) - 1), descends);
    }
    return values ->
        values.isEmpty() ? null : between(values, fraction * (values.size() - 1), descends);
  }

  private static double between(List<?> values, double place, boolean descends) {
    double first = ((Number) at(values, Math.floor(place), descends)).doubleValue();
    double share = place - Math.floor(place);
    return share == 0
        ? first
        : first + share * (((Number) at(values, Math.ceil(place), descends)).doubleValue() - first);
  }

  private static Object at(List<?> values, double place, boolean fromEnd) {
    return values.get(fromEnd ? values.size() - 1 - (int) place : (int) place);
  }
}
