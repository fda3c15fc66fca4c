package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Call;
import dev.consort.algebra.Expr.Literal;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Three-valued logic. Folding the nulls and flags that padding puts into expressions is what lets a
 * condition discard whole branches, and with them the nodes that only they read.
 */
public final class Logic {
  public static final Expr TRUE = Expr.of(true);
  public static final Expr FALSE = Expr.of(false);

  private Logic() {}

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
  private static Expr balanced(Function connective, List<Expr> operands, Expr ofNone) {
    if (operands.size() <= 1) {
      return operands.isEmpty() ? ofNone : operands.get(0);
    }
    int half = operands.size() / 2;
    return Expr.test(
        connective,
        balanced(connective, operands.subList(0, half), ofNone),
        balanced(connective, operands.subList(half, operands.size()), ofNone));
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
      case AND, IS_TRUE -> call.arguments().stream().flatMap(Logic::conjuncts);
      case OR -> factored(call);
      default -> Stream.of(condition);
    };
  }

  private static Stream<Expr> factored(Expr disjunction) {
    List<List<Expr>> arms =
        disjuncts(disjunction)
            .map(arm -> conjuncts(arm).toList())
            .filter(arm -> arm.stream().noneMatch(Logic::neverHolds))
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
        ? call.arguments().stream().flatMap(Logic::disjuncts)
        : Stream.of(condition);
  }

  static Expr simplify(Expr expression) {
    return expression.rewrite(part -> part instanceof Call call ? fold(call) : part);
  }

  private static Expr fold(Call call) {
    List<Expr> arguments = call.arguments();
    if (arguments.stream().noneMatch(Literal.class::isInstance)) {
      return call;
    }
    if (call.function().nulls() == Function.Nulls.STRICT
        && arguments.stream().anyMatch(Logic::isNullLiteral)) {
      return Expr.nullOf(call.type());
    }
    Expr first = arguments.get(0);
    return switch (call.function()) {
      case AND -> connect(call, FALSE, TRUE);
      case OR -> connect(call, TRUE, FALSE);
      case NOT -> Expr.of(first.equals(FALSE));
      case IS_NULL -> Expr.of(isNullLiteral(first));
      case IS_NOT_NULL -> Expr.of(!isNullLiteral(first));
      case IS_TRUE -> Expr.of(first.equals(TRUE));
      case ATTEMPT -> first;
      case COALESCE -> coalesce(call);
      case CASE -> choose(call);
      case EQUAL -> compare(call, order -> order == 0);
      case NOT_EQUAL -> compare(call, order -> order != 0);
      case LESS -> compare(call, order -> order < 0);
      case LESS_OR_EQUAL -> compare(call, order -> order <= 0);
      case GREATER -> compare(call, order -> order > 0);
      case GREATER_OR_EQUAL -> compare(call, order -> order >= 0);
      default -> call;
    };
  }

  private static Expr connect(Call call, Expr decisive, Expr neutral) {
    if (call.arguments().contains(decisive)) {
      return decisive;
    }
    List<Expr> rest =
        call.arguments().stream().filter(it -> !it.equals(neutral)).distinct().toList();
    return balanced(call.function(), rest, neutral);
  }

  private static Expr coalesce(Call call) {
    List<Expr> rest = call.arguments().stream().filter(it -> !isNullLiteral(it)).toList();
    if (rest.isEmpty()) {
      return Expr.nullOf(call.type());
    }
    return rest.size() == 1 || rest.get(0) instanceof Literal
        ? rest.get(0)
        : new Call(Function.COALESCE, rest, call.type());
  }

  private static Expr choose(Call call) {
    List<Expr> arguments = call.arguments();
    List<Expr> kept = new ArrayList<>();
    int next = 0;
    for (; next + 1 < arguments.size() && !arguments.get(next).equals(TRUE); next += 2) {
      if (!neverHolds(arguments.get(next))) {
        kept.addAll(arguments.subList(next, next + 2));
      }
    }
    kept.add(arguments.get(Math.min(next + 1, arguments.size() - 1)));
    return kept.size() == 1 ? kept.get(0) : new Call(Function.CASE, kept, call.type());
  }

  /** Only integers and flags, whose order is beyond doubt. */
  private static Expr compare(Call call, IntPredicate holds) {
    if (call.arguments().get(0) instanceof Literal left
        && call.arguments().get(1) instanceof Literal right) {
      if (left.value() instanceof Long first && right.value() instanceof Long second) {
        return Expr.of(holds.test(first.compareTo(second)));
      }
      if (left.type().equals(Type.BOOL)) {
        return Expr.of(holds.test(Boolean.compare(left.equals(TRUE), right.equals(TRUE))));
      }
    }
    return call;
  }

  private static boolean isNullLiteral(Expr expression) {
    return expression instanceof Literal literal && literal.value() == null;
  }
}
