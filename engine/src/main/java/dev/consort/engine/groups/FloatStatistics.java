package dev.consort.engine.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.engine.sql.Select;

/**
 * Variance, covariance and regression over floats, by PostgreSQL's formulas from sums of squared
 * deviations. The engines' own functions disagree on one row, on infinities and on dividing by
 * zero, and can find a tiny variance in a constant, which would turn a null slope into noise.
 */
final class FloatStatistics {
  private FloatStatistics() {}

  /** A variance or a standard deviation, from the sum of squared deviations and their number. */
  static String spread(AggregateFunction function, String squares, String count) {
    boolean sample =
        function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
    String variance = "%s / nullif(%s, 0)".formatted(squares, sample ? count + " - 1" : count);
    return function == AggregateFunction.VAR_SAMP || function == AggregateFunction.VAR_POP
        ? variance
        : "sqrt(" + variance + ")";
  }

  /** A sum, a mean or a statistic. */
  static String of(GroupDialect dialect, AggregateCall call, AggregateClauses rows) {
    return switch (call.function()) {
      case SUM -> rows.call("sum", argument(dialect, call, 0));
      case AVG -> new Variable(argument(dialect, call, 0), rows).mean(dialect);
      default ->
          call.function().isSpread() ? ofOne(dialect, call, rows) : ofTwo(dialect, call, rows);
    };
  }

  private static String ofOne(GroupDialect dialect, AggregateCall call, AggregateClauses rows) {
    Variable x = new Variable(argument(dialect, call, 0), rows);
    return spread(call.function(), x.squares(), rows.call("count", x.value()));
  }

  private static String ofTwo(GroupDialect dialect, AggregateCall call, AggregateClauses all) {
    AggregateClauses rows = all.having(call.arguments());
    Variable y = new Variable(argument(dialect, call, 0), rows);
    Variable x = new Variable(argument(dialect, call, 1), rows);
    String count = rows.call("count", "*");
    String products =
        "CASE WHEN %s OR %s THEN %s * %s ELSE %s END"
            .formatted(
                x.isConstant(),
                y.isConstant(),
                x.range(),
                y.range(),
                rows.call("regr_sxy", y.value(), x.value()));
    String slope = "%s / nullif(%s, 0)".formatted(products, x.squares());
    // The product of the squares rounds best, but can leave the range where their roots do not.
    String isExtreme =
        "least(%1$s, %2$s) < 1e-150 OR greatest(%1$s, %2$s) > 1e150"
            .formatted(x.squares(), y.squares());
    String byRoots =
        "%s / sqrt(nullif(%s, 0)) / sqrt(nullif(%s, 0))"
            .formatted(products, x.squares(), y.squares());
    return switch (call.function()) {
      case REGR_AVGX -> x.mean(dialect);
      case REGR_AVGY -> y.mean(dialect);
      case REGR_SXX -> x.squares();
      case REGR_SYY -> y.squares();
      case REGR_SXY -> products;
      case COVAR_POP -> "%s / nullif(%s, 0)".formatted(products, count);
      case COVAR_SAMP -> "%s / nullif(%s - 1, 0)".formatted(products, count);
      case REGR_SLOPE -> slope;
      case REGR_INTERCEPT -> "%s - %s * %s".formatted(y.mean(dialect), slope, x.mean(dialect));
      case CORR ->
          "CASE WHEN %s THEN %s ELSE %s / sqrt(%s * %s) END"
              .formatted(isExtreme, byRoots, products, x.squares(), y.squares());
      case REGR_R2 ->
          ("CASE WHEN %2$s = 0 THEN NULL WHEN %3$s = 0 THEN 1 WHEN %4$s THEN power(%5$s, 2)"
                  + " ELSE power(%1$s, 2) / (%2$s * %3$s) END")
              .formatted(products, x.squares(), y.squares(), isExtreme, byRoots);
      default -> throw new IllegalArgumentException("not a statistic of pairs: " + call);
    };
  }

  static String argument(GroupDialect dialect, AggregateCall call, int index) {
    return dialect.toFloat(Select.column(call.arguments().get(index)));
  }

  private record Variable(String value, AggregateClauses rows) {
    /**
     * PostgreSQL's {@code avg} fails if squares overflow, and its division if the result is too
     * small.
     */
    String mean(GroupDialect dialect) {
      return "CASE WHEN abs(%1$s) <= floor(%2$s / 2.0) * %3$s THEN 0 ELSE %1$s / %2$s END"
          .formatted(
              rows.call("sum", value),
              rows.call("count", value),
              dialect.toFloat("'" + Double.MIN_VALUE + "'"));
    }

    String isConstant() {
      return rows.call("min", value) + " = " + rows.call("max", value);
    }

    /** For a constant, 0 if it is finite and NaN if not. */
    String range() {
      return "(" + rows.call("max", value) + " - " + rows.call("min", value) + ")";
    }

    String squares() {
      return "CASE WHEN %s THEN %s ELSE %s * %s END"
          .formatted(isConstant(), range(), rows.call("var_pop", value), rows.call("count", value));
    }
  }
}
