package dev.consort.planner.recursion;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import java.util.List;
import java.util.function.Predicate;

/**
 * Recognises a value that moves by the same amount wherever it starts, as {@code N + W} and {@code
 * Path || "/" || Name} do. That amount is then what it gives when it starts from an origin.
 */
final class Drift {
  /** Within these bounds, rounding cannot stop a float before the limit on rows does. */
  private static final double FARTHEST_FLOAT = 1e9;

  private static final double SHORTEST_FLOAT_STEP = 1e-3;

  private Drift() {}

  /** Whether {@code value} is {@code start}, moved by amounts that are all {@code fixed}. */
  static boolean moves(Expr value, Expr start, Predicate<Expr> fixed) {
    if (!(value instanceof Expr.Call call)) {
      return false;
    }
    List<Expr> arguments = call.arguments();
    Predicate<Expr> carries =
        part -> part.equals(start) || (!isFloat(part) && moves(part, start, fixed));
    return switch (call.function()) {
      case ADD, CONCAT ->
          arguments.stream().filter(fixed.negate()).count() == 1
              && arguments.stream().anyMatch(carries);
      case SUBTRACT -> carries.test(arguments.get(0)) && fixed.test(arguments.get(1));
      case SHIFT ->
          start.type().equals(Type.DATE)
              && carries.test(arguments.get(0))
              && fixed.test(arguments.get(1));
      case NARROW -> carries.test(arguments.get(0));
      case CAST ->
          keepsDigits(arguments.get(0).type(), call.type()) && carries.test(arguments.get(0));
      default -> false;
    };
  }

  static Expr origin(Type type) {
    return new Expr.Literal(Domain.of(type).zero(), type);
  }

  /** The conditions under which a value goes on moving. */
  static List<Expr> canMove(Expr value) {
    return isFloat(value)
        ? between(value, -FARTHEST_FLOAT, FARTHEST_FLOAT)
        : List.of(Expr.test(Function.IS_NOT_NULL, value));
  }

  /** The conditions under which a value that started from its origin has moved up, or down. */
  static List<Expr> hasMoved(Expr value, boolean up) {
    if (isFloat(value)) {
      return up
          ? between(value, SHORTEST_FLOAT_STEP, FARTHEST_FLOAT)
          : between(value, -FARTHEST_FLOAT, -SHORTEST_FLOAT_STEP);
    }
    return List.of(Expr.test(up ? Function.GREATER : Function.LESS, value, origin(value.type())));
  }

  private static List<Expr> between(Expr value, double least, double most) {
    return List.of(
        Expr.test(Function.GREATER_OR_EQUAL, value, new Expr.Literal(least, Type.FLOAT)),
        Expr.test(Function.LESS_OR_EQUAL, value, new Expr.Literal(most, Type.FLOAT)));
  }

  private static boolean keepsDigits(Type from, Type to) {
    return (from.equals(Type.INT) || from.isDecimal())
        && (to.equals(Type.INT) || to.isDecimal())
        && to.scale() >= from.scale();
  }

  private static boolean isFloat(Expr value) {
    return value.type().equals(Type.FLOAT);
  }
}
