package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/**
 * One aggregate of a group. Start from {@link #of}, and add the clauses that the query has:
 *
 * <pre>
 * string_agg(c1, ', ' ORDER BY c2) FILTER (WHERE c3)
 *     of("string_agg", [1], input).separatedBy(", ").orderedBy([2 ascending]).filteredBy(3)
 * percentile_cont(0.9) WITHIN GROUP (ORDER BY c1 DESC)
 *     of("percentile_cont", [1], input).atFraction(0.9).orderedBy([1 descending])
 * </pre>
 *
 * @param filter a {@code bool} column that must be true for a row to count, or {@link #UNFILTERED}
 * @param order the order in which text is joined, ties breaking on the text itself; for a
 *     percentile, its argument if that descends; otherwise empty
 * @param constant a separator or a fraction, or the empty text
 */
public record AggregateCall(
    AggregateFunction function,
    List<Integer> arguments,
    boolean distinct,
    int filter,
    List<SortKey> order,
    String constant,
    Type type) {
  public static final int UNFILTERED = -1;

  public AggregateCall {
    arguments = List.copyOf(arguments);
    order = List.copyOf(order);
    if (distinct && !arguments.containsAll(order.stream().map(SortKey::column).toList())) {
      throw Calls.invalid("an aggregate with DISTINCT can be ordered only by its argument");
    }
  }

  /** The function of this PostgreSQL name over columns of an input that has these types. */
  public static AggregateCall of(String name, List<Integer> arguments, List<Type> input) {
    return of(
        AggregateFunction.named(name)
            .orElseThrow(() -> Calls.unsupported("the aggregate " + name.toLowerCase(Locale.ROOT))),
        arguments,
        input);
  }

  public static AggregateCall of(
      AggregateFunction function, List<Integer> arguments, List<Type> input) {
    List<Type> types = arguments.stream().map(input::get).toList();
    Type type =
        function.resultType(types).orElseThrow(() -> Calls.mismatch(function.sqlName(), types));
    String constant = function.isPercentile() ? "0.5" : "";
    return new AggregateCall(function, arguments, false, UNFILTERED, List.of(), constant, type);
  }

  /** Over each value once. */
  public AggregateCall ofDistinctValues() {
    return switch (function) {
      case MIN, MAX, BOOL_AND, BOOL_OR -> this;
      default -> {
        if (arguments.size() != 1 || function.isPercentile()) {
          throw Calls.unsupported("DISTINCT in " + function.sqlName());
        }
        yield new AggregateCall(function, arguments, true, filter, order, constant, type);
      }
    };
  }

  public AggregateCall filteredBy(int column) {
    return new AggregateCall(function, arguments, distinct, column, order, constant, type);
  }

  /** In this order, which is dropped if the result does not depend on it. */
  public AggregateCall orderedBy(List<SortKey> keys) {
    boolean matters =
        function.joinsText()
            || (function.isPercentile() && keys.stream().anyMatch(SortKey::descending));
    return new AggregateCall(
        function, arguments, distinct, filter, matters ? keys : List.of(), constant, type);
  }

  public AggregateCall separatedBy(String separator) {
    return new AggregateCall(function, arguments, distinct, filter, order, separator, type);
  }

  public AggregateCall atFraction(BigDecimal fraction) {
    String text = checkedFraction(fraction).toPlainString();
    return new AggregateCall(function, arguments, distinct, filter, order, text, type);
  }

  public static BigDecimal checkedFraction(BigDecimal fraction) {
    BigDecimal shortest = fraction.stripTrailingZeros();
    if (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
      throw Calls.invalid(
          "percentile value " + shortest.toPlainString() + " is not between 0 and 1");
    }
    return shortest;
  }

  public boolean isFiltered() {
    return filter != UNFILTERED;
  }
}
