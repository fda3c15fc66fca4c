package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Call;
import dev.consort.algebra.Expr.Literal;
import dev.consort.algebra.Function;
import java.util.List;
import java.util.stream.Stream;

/** Builds conditions in three-valued logic, and takes them apart. */
public final class ThreeValuedLogic {
  public static final Expr TRUE = Expr.of(true);
  public static final Expr FALSE = Expr.of(false);

  private ThreeValuedLogic() {}

  public static Expr all(List<Expr> conditions) {
    return balanced(Function.AND, conditions, TRUE);
  }

  public static Expr any(List<Expr> conditions) {
    return balanced(Function.OR, conditions, FALSE);
  }

  public static Expr not(Expr condition) {
    return Expr.test(Function.NOT, condition);
  }

  public static Expr isNull(Expr value) {
    return Expr.test(Function.IS_NULL, value);
  }

  /** True where the condition is false or null. */
  public static Expr unless(Expr condition) {
    return not(Expr.test(Function.IS_TRUE, condition));
  }

  /** A tree of logarithmic depth, however long the list. */
  static Expr balanced(Function connective, List<Expr> operands, Expr ofNone) {
    if (operands.size() <= 1) {
      return operands.isEmpty() ? ofNone : operands.get(0);
    }
    int half = operands.size() / 2;
    return Expr.test(
        connective,
        balanced(connective, operands.subList(0, half), ofNone),
        balanced(connective, operands.subList(half, operands.size()), ofNone));
  }

  /** Whether engines can join on it. */
  static boolean isEquality(Call condition) {
    return condition.function() == Function.EQUAL || condition.function() == Function.SAME;
  }

  static boolean neverHolds(Expr condition) {
    return condition instanceof Literal && !condition.equals(TRUE);
  }

  /**
   * Conditions that all hold exactly when this one does. What every arm of an {@code OR} shares is
   * taken out, since a join's equality is often written in each.
   */
  public static Stream<Expr> conjuncts(Expr condition) {
    if (!(condition instanceof Call call)) {
      return condition.equals(TRUE) ? Stream.empty() : Stream.of(condition);
    }
    return switch (call.function()) {
      case AND, IS_TRUE -> call.arguments().stream().flatMap(ThreeValuedLogic::conjuncts);
      case OR -> factored(call);
      default -> Stream.of(condition);
    };
  }

  private static Stream<Expr> factored(Expr disjunction) {
    List<List<Expr>> arms =
        disjuncts(disjunction)
            .map(arm -> conjuncts(arm).toList())
            .filter(arm -> arm.stream().noneMatch(ThreeValuedLogic::neverHolds))
            .toList();
    if (arms.isEmpty()) {
      return Stream.of(FALSE);
    }
    List<Expr> shared =
        arms.get(0).stream().filter(it -> arms.stream().allMatch(arm -> has(arm, it))).toList();
    List<Expr> rest =
        arms.stream()
            .map(arm -> all(arm.stream().filter(it -> !has(shared, it)).toList()))
            .toList();
    return Stream.concat(shared.stream(), rest.contains(TRUE) ? Stream.of() : Stream.of(any(rest)));
  }

  private static boolean has(List<Expr> conditions, Expr wanted) {
    return conditions.contains(wanted)
        || (wanted instanceof Call call
            && call.function() == Function.EQUAL
            && conditions.contains(
                Expr.test(Function.EQUAL, call.arguments().get(1), call.arguments().get(0))));
  }

  private static Stream<Expr> disjuncts(Expr condition) {
    return condition instanceof Call call && call.function() == Function.OR
        ? call.arguments().stream().flatMap(ThreeValuedLogic::disjuncts)
        : Stream.of(condition);
  }
}
