package dev.consort.planner.equivalence;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Breaks conditions into the plainest ones that keep the same rows. */
public final class Conjuncts {
  private Conjuncts() {}

  /** A condition that can fail stays whole, since its parts may guard each other. */
  static Stream<Expr> of(Expr condition) {
    if (!(condition instanceof Expr.Call call) || call.canFail()) {
      return condition.equals(Expr.of(true)) ? Stream.of() : Stream.of(condition);
    }
    return switch (call.function()) {
      case AND, IS_TRUE -> call.arguments().stream().flatMap(Conjuncts::of);
      case NOT -> opposite(call.arguments().get(0)).map(Conjuncts::of).orElse(Stream.of(call));
      case LESS -> Stream.of(inclusive(call));
      default -> Stream.of(call);
    };
  }

  /**
   * Cases that exclude each other, and together hold exactly where a condition that cannot fail is
   * not true. A comparison gives its opposite, which databases can push down, and then its nulls.
   */
  public static List<List<Expr>> unless(Expr condition) {
    Optional<Expr> opposite = opposite(condition);
    if (opposite.isEmpty()) {
      return List.of(List.of(Expr.test(Function.NOT, Expr.test(Function.IS_TRUE, condition))));
    }
    List<List<Expr>> cases = new ArrayList<>(List.of(List.of(opposite.get())));
    Expr.Call call = (Expr.Call) condition;
    if (call.function().nulls() == Function.Nulls.STRICT) {
      List<Expr> present = new ArrayList<>();
      for (Expr operand : call.arguments()) {
        if (!(operand instanceof Expr.Literal constant) || constant.value() == null) {
          List<Expr> firstNull = new ArrayList<>(present);
          firstNull.add(Expr.test(Function.IS_NULL, operand));
          cases.add(firstNull);
          present.add(Expr.test(Function.IS_NOT_NULL, operand));
        }
      }
    }
    return cases;
  }

  /** What is true exactly where the condition is false, if that needs no {@code NOT}. */
  private static Optional<Expr> opposite(Expr condition) {
    if (!(condition instanceof Expr.Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }
    Expr first = call.arguments().get(0);
    Expr last = call.arguments().get(call.arguments().size() - 1);
    return Optional.ofNullable(
        switch (call.function()) {
          case EQUAL -> Expr.test(Function.NOT_EQUAL, first, last);
          case NOT_EQUAL -> Expr.test(Function.EQUAL, first, last);
          case LESS -> Expr.test(Function.LESS_OR_EQUAL, last, first);
          case LESS_OR_EQUAL -> Expr.test(Function.LESS, last, first);
          case IS_NULL -> Expr.test(Function.IS_NOT_NULL, first);
          case IS_NOT_NULL -> Expr.test(Function.IS_NULL, first);
          case NOT -> first;
          default -> null;
        });
  }

  /** No integer lies between 4 and 5, so {@code x < 5} is {@code x <= 4}. */
  private static Expr inclusive(Expr.Call less) {
    Expr low = less.arguments().get(0);
    Expr high = less.arguments().get(1);
    if (high instanceof Expr.Literal bound
        && bound.value() instanceof Long n
        && n > Long.MIN_VALUE) {
      return Expr.test(Function.LESS_OR_EQUAL, low, Expr.of(n - 1));
    }
    if (low instanceof Expr.Literal bound
        && bound.value() instanceof Long n
        && n < Long.MAX_VALUE) {
      return Expr.test(Function.LESS_OR_EQUAL, Expr.of(n + 1), high);
    }
    return less;
  }
}
