package dev.consort.engine.scalars;

import dev.consort.algebra.DecimalFormula;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Templates for a {@link Function#FORMULA}, which is PostgreSQL's own arithmetic. */
final class PostgresFormulas {
  private PostgresFormulas() {}

  /** Between two even numbers, half of each adds up to the odd one. */
  static String template(Expr.Call formula) {
    int places = formula.type().scale();
    String half = "%s * 5e%d".formatted(steps(formula, UnaryOperator.identity()), places - 1);
    return "(floor(%1$s) + ceil(%1$s)) * 1e-%2$d".formatted(half, places);
  }

  /** A condition that cannot fail: no divisor is zero, and a result is nearer to zero than this. */
  static String staysBelow(Expr.Call formula, String limit) {
    var faults = new StringJoiner(" OR ", "(", ") IS NOT TRUE");
    String result =
        steps(
            formula,
            divisor -> {
              faults.add(divisor + " = 0");
              return "nullif(" + divisor + ", 0)";
            });
    return faults.add("abs(" + result + ") >= " + limit).toString();
  }

  /** A quotient's places depend on those that its operands show, so each gets its type's. */
  private static String steps(Expr.Call formula, UnaryOperator<String> divisor) {
    return DecimalFormula.fold(
        formula,
        index -> "round(@%d, %d)".formatted(index, ScalarSql.typeOf(formula, index).scale()),
        (operator, left, right) ->
            "(%s %c %s)"
                .formatted(
                    left,
                    DecimalFormula.symbol(operator),
                    operator == Function.DIVIDE ? divisor.apply(right) : right));
  }
}
