package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.util.List;
import java.util.Locale;

/**
 * A value for each row of a partition. Peers are rows that tie in the order; wherever the result
 * depends on the order among peers, they follow {@link SortKey#total}.
 */
public sealed interface WindowCall {
  List<SortKey> order();

  Frame frame();

  Type type();

  /** A function of the row's place in its partition. */
  record Positional(
      WindowFunction function,
      List<Integer> arguments,
      long constant,
      List<SortKey> order,
      Frame frame,
      Type type)
      implements WindowCall {}

  /** An aggregate of the row's frame. */
  record Aggregated(AggregateCall call, List<SortKey> order, Frame frame) implements WindowCall {
    @Override
    public Type type() {
      return call.type();
    }
  }

  /**
   * The window function of this PostgreSQL name over columns of an input that has these types.
   *
   * @param constant see {@link WindowFunction}; 1 for a function without one, and for a {@code lag}
   *     or {@code lead} that leaves it out
   */
  static WindowCall of(
      String name,
      List<Integer> arguments,
      long constant,
      List<SortKey> order,
      Frame frame,
      List<Type> input) {
    WindowFunction function =
        WindowFunction.named(name)
            .orElseThrow(
                () -> Calls.unsupported("the window function " + name.toLowerCase(Locale.ROOT)));
    List<Type> types = arguments.stream().map(input::get).toList();
    Type type =
        function.resultType(types).orElseThrow(() -> Calls.mismatch(function.sqlName(), types));
    boolean shifts = function == WindowFunction.LAG || function == WindowFunction.LEAD;
    long least = shifts ? -Integer.MAX_VALUE : 1;
    if (constant < least || constant > Integer.MAX_VALUE) {
      throw Calls.invalid(
          "the number in %s must be between %d and %d"
              .formatted(function.sqlName(), least, Integer.MAX_VALUE));
    }
    frame.check(order.stream().map(key -> input.get(key.column())).toList());
    return new Positional(
        function, arguments, constant, order, function.readsFrame() ? frame : Frame.DEFAULT, type);
  }

  /** An aggregate with {@code OVER}. It may have a filter, and joins text in the window's order. */
  static WindowCall of(AggregateCall call, List<SortKey> order, Frame frame, List<Type> input) {
    AggregateFunction function = call.function();
    if (function.isPercentile() || function == AggregateFunction.GROUPING) {
      throw Calls.unsupported(function.sqlName() + " with OVER");
    }
    if (call.distinct() || !call.order().isEmpty()) {
      throw Calls.unsupported("DISTINCT or ORDER BY inside an aggregate with OVER");
    }
    frame.check(order.stream().map(key -> input.get(key.column())).toList());
    return new Aggregated(call, order, frame);
  }
}
