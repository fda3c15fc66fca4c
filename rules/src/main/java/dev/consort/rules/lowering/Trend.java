package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;

/** How a value moves as the best values of a recursion improve. True is greater than false. */
enum Trend {
  FIXED,
  FALLS,
  RISES,
  /** It may go either way. */
  ERRATIC;

  /** The trend of what grows with both. */
  Trend with(Trend other) {
    if (this == FIXED || this == other) {
      return other;
    }
    return other == FIXED ? this : ERRATIC;
  }

  Trend reversed() {
    return this == FALLS ? RISES : this == RISES ? FALLS : this;
  }

  /**
   * The trend of an expression.
   *
   * @param given conditions that hold wherever it is evaluated
   */
  static Trend of(
      Expr value, java.util.function.Function<Expr.Field, Trend> fields, List<Expr> given) {
    if (!(value instanceof Expr.Call call)) {
      return value instanceof Expr.Field field ? fields.apply(field) : FIXED;
    }
    List<Trend> parts = call.arguments().stream().map(each -> of(each, fields, given)).toList();
    Trend all = parts.stream().reduce(FIXED, Trend::with);
    return all == FIXED ? FIXED : ofCall(call, parts, all, given);
  }

  private static Trend ofCall(Expr.Call call, List<Trend> parts, Trend all, List<Expr> given) {
    List<Expr> arguments = call.arguments();
    Trend first = parts.get(0);
    Trend last = parts.get(parts.size() - 1);
    return switch (call.function()) {
      case AND, OR, IS_TRUE, ATTEMPT, CANONICAL, COALESCE, LEAST, GREATEST -> all;
      case FLOOR, CEIL, SQRT, CBRT, EXP, LN, LOG10 -> all;
      case ROUND, TRUNC -> parts.size() == 1 || last == FIXED ? first : ERRATIC;
      case ADD -> call.type().isNumber() ? all : ERRATIC;
      case SHIFT -> call.type().equals(Type.DATE) ? all : ERRATIC;
      case CAST -> call.type().isNumber() && arguments.get(0).type().isNumber() ? all : ERRATIC;
      case NOT, NEGATE -> all.reversed();
      case SUBTRACT -> call.type().isNumber() ? first.with(last.reversed()) : ERRATIC;
      case GREATER, GREATER_OR_EQUAL -> first.with(last.reversed());
      case LESS, LESS_OR_EQUAL -> last.with(first.reversed());
      case MULTIPLY ->
          first == FIXED
              ? last.scaled(arguments.get(0), given)
              : last == FIXED ? first.scaled(arguments.get(1), given) : ERRATIC;
      case DIVIDE -> last == FIXED ? first.scaled(arguments.get(1), given) : ERRATIC;
      case IS_NULL, IS_NOT_NULL -> all == ERRATIC ? ERRATIC : FIXED;
      case EVALUATES, FAIL -> FIXED;
      case CASE -> ofChoice(arguments, parts);
      default -> ERRATIC;
    };
  }

  /** A rule's only choices are those by which a value fits its column or fails. */
  private static Trend ofChoice(List<Expr> arguments, List<Trend> parts) {
    if (arguments.size() == 3) {
      for (int branch = 1; branch <= 2; branch++) {
        if (arguments.get(branch) instanceof Expr.Call call && call.function() == Function.FAIL) {
          return parts.get(3 - branch);
        }
      }
    }
    return ERRATIC;
  }

  private Trend scaled(Expr factor, List<Expr> given) {
    if (uncast(factor) instanceof Expr.Literal constant) {
      return isNotNegative(constant) ? this : reversed();
    }
    return given.stream().anyMatch(each -> saysNotNegative(each, factor)) ? this : ERRATIC;
  }

  private static boolean saysNotNegative(Expr condition, Expr factor) {
    if (!(condition instanceof Expr.Call call)) {
      return false;
    }
    int greater =
        switch (call.function()) {
          case GREATER, GREATER_OR_EQUAL -> 0;
          case LESS, LESS_OR_EQUAL -> 1;
          default -> -1;
        };
    return greater >= 0
        && uncast(call.arguments().get(greater)).equals(uncast(factor))
        && uncast(call.arguments().get(1 - greater)) instanceof Expr.Literal bound
        && isNotNegative(bound);
  }

  private static boolean isNotNegative(Expr.Literal constant) {
    return constant.value() instanceof Number number && number.doubleValue() >= 0;
  }

  private static Expr uncast(Expr value) {
    return value instanceof Expr.Call call
            && call.function() == Function.CAST
            && call.arguments().get(0).type().isNumber()
        ? uncast(call.arguments().get(0))
        : value;
  }
}
