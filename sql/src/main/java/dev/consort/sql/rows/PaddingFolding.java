package dev.consort.sql.rows;

import static dev.consort.sql.rows.ThreeValuedLogic.FALSE;
import static dev.consort.sql.rows.ThreeValuedLogic.TRUE;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Call;
import dev.consort.algebra.Expr.Literal;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Folds the nulls and flags that padding puts into expressions. That is what lets a condition
 * discard whole branches, and with them the nodes that only they read.
 */
final class PaddingFolding {
  private PaddingFolding() {}

  static Expr simplify(Expr expression) {
    return expression.rewrite(part -> part instanceof Call call ? fold(call) : part);
  }

  private static Expr fold(Call call) {
    List<Expr> arguments = call.arguments();
    if (arguments.stream().noneMatch(Literal.class::isInstance)) {
      return call;
    }
    if (call.function().nulls() == Function.Nulls.STRICT
        && arguments.stream().anyMatch(PaddingFolding::isNullLiteral)) {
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
    return ThreeValuedLogic.balanced(call.function(), rest, neutral);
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
      if (!ThreeValuedLogic.neverHolds(arguments.get(next))) {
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
