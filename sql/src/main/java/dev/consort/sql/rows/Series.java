package dev.consort.sql.rows;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rewrites.DerivedFunctions;
import java.util.List;

/** The rows of {@code generate_series}: each value, and its number from 1. */
public record Series(Expr start, Expr stop, Expr step, Context context) {
  private static final Expr ZERO = Expr.of(0);
  private static final Expr ONE = Expr.of(1);

  /**
   * For a step of one length. Number n leads to 2n and 2n + 1, so a million rows take twenty
   * rounds.
   */
  public Rows evenlySpaced() {
    Expr span = call("-", amount(stop), amount(start));
    Expr stride = amount(step);
    Expr isEmpty = call("<", call("*", call("sign", span), call("sign", stride)), ZERO);
    Expr count =
        unlessStill(call("case", isEmpty, ZERO, call("+", call("div", span, stride), ONE)));

    RecursiveRows numbers = new RecursiveRows(List.of(Type.INT), context);
    Field number = numbers.columns().get(0);
    Rows soFar = numbers.soFar();
    Expr twice = call("*", soFar.variables().get(0), Expr.of(2));
    Expr within = call("<=", number, count);
    Rows next =
        Rows.sum(
            List.of(
                soFar.select(numbers.columns(), List.of(twice)),
                soFar.select(numbers.columns(), List.of(call("+", twice, ONE)))));
    Rows rows = numbers.close(Rows.UNIT.with(number, ONE).where(within), next.where(within), false);
    Expr value = call("+", start, call("*", step, call("-", number, ONE)));
    return rows.select(List.of(context.fresh(value.type()), number), List.of(value, number));
  }

  /** For a step that may hold months: a month after 31 January and then another is 29 March. */
  public Rows stepByStep() {
    RecursiveRows series = new RecursiveRows(List.of(start.type(), Type.INT), context);
    Field value = series.columns().get(0);
    Rows soFar = series.soFar();
    List<Field> last = soFar.variables();
    Expr rises = call(">", amount(step), ZERO);
    Expr within =
        unlessStill(call("case", rises, call("<=", value, stop), call(">=", value, stop)));
    Rows first = Rows.UNIT.select(series.columns(), List.of(start, ONE));
    Rows next =
        soFar.select(
            series.columns(), List.of(call("+", last.get(0), step), call("+", last.get(1), ONE)));
    return series.close(first.where(within), next.where(within), false);
  }

  private Expr unlessStill(Expr value) {
    Expr failure = Functions.fail("step size cannot equal zero", value.type());
    return DerivedFunctions.strict(
        List.of(start, stop, step), call("case", call("=", amount(step), ZERO), failure, value));
  }

  /** A number as a decimal, which the whole range of ints cannot overflow, or a time in seconds. */
  private static Expr amount(Expr value) {
    Type type = value.type();
    return type.equals(Type.INT)
        ? Functions.cast(value, Type.decimal(19, 0))
        : type.isNumber() ? value : call("extract", Expr.of("epoch"), value);
  }
}
