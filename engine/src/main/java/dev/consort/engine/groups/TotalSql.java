package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Total;
import dev.consort.engine.sql.Select;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Exact totals, and the results that follow from them. */
record TotalSql(GroupDialect dialect, List<Type> input) {
  /** A total of rows that each count once. Without values, any total but a count is null. */
  String of(Total total, AggregateClauses rows) {
    return total.kind() == Total.Kind.COUNT
        ? rows.count(total.columns())
        : NumberCasts.toExact(rows.call("sum", addend(total)), total.type());
  }

  /** A total of rows that count as often as their weight says, which is never null. */
  String ofWeighted(Total total) {
    String addend = addend(total);
    if (total.kind() == Total.Kind.SUM) {
      addend = NumberCasts.toExact(addend, total.type());
    }
    String sum = AggregateClauses.plain().filteredBy(total.filter()).call("sum", addend + " * w");
    return NumberCasts.toExact("coalesce(" + sum + ", 0)", total.type());
  }

  private String addend(Total total) {
    if (total.columns().isEmpty()) {
      return "1";
    }
    String value = Select.column(total.columns().get(0));
    String digits = dialect.digits(value, input.get(total.columns().get(0)));
    String narrow = NumberCasts.toExact(digits, Type.INT);
    String base = String.valueOf(Total.BASE);
    return switch (total.kind()) {
      case COUNT ->
          total.columns().stream()
              .map(column -> Select.column(column) + " IS NOT NULL")
              .collect(Collectors.joining(" AND ", "CAST(", " AS INTEGER)"));
      case TRUTHS -> "CAST(" + value + " AS INTEGER)";
      case SUM -> dialect.summand(value, input.get(total.columns().get(0)));
      case SQUARES -> digits + " * " + digits;
      case SQUARES_HIGH -> digits + " * " + dialect.quotient(narrow, base);
      case SQUARES_LOW -> digits + " * (" + narrow + " % " + base + ")";
    };
  }

  /** A call's result, given the SQL of each of its {@link Total#behind totals}. */
  String result(AggregateCall call, Function<Total, String> totals) {
    Function<Total.Kind, String> total = kind -> totals.apply(Total.of(kind, call, input));
    String count = total.apply(Total.Kind.COUNT);
    String some = "CASE WHEN " + count + " > 0 THEN ";
    return switch (call.function()) {
      case COUNT, REGR_COUNT -> count;
      case SUM -> some + total.apply(Total.Kind.SUM) + " END";
      case BOOL_AND -> some + total.apply(Total.Kind.TRUTHS) + " = " + count + " END";
      case BOOL_OR -> some + total.apply(Total.Kind.TRUTHS) + " > 0 END";
      case AVG -> average(call, total.apply(Total.Kind.SUM), "nullif(" + count + ", 0)");
      default -> spread(call, total);
    };
  }

  /** Long division, since DuckDB divides decimals as floats and PostgreSQL picks its own scale. */
  private String average(AggregateCall call, String sum, String count) {
    int scale = scaleOf(call);
    String digits = dialect.digits(sum, NumberCasts.widest(scale));
    String shift = NumberCasts.powerOfTen(call.type().scale() - scale);
    String whole = dialect.quotient(digits, count);
    String rest = rounded("(%s %% %s * %s)".formatted(digits, count, shift), count);
    return NumberCasts.withPoint(whole + " * " + shift + " + " + rest, call.type());
  }

  /**
   * Subtracts before it rounds, so that large and nearly equal numbers keep their variance. With m
   * the mean rounded to an integer and r = sum - n * m:
   *
   * <pre>
   * n * variance = (squares - m * (sum + r)) - r * r / n
   * </pre>
   *
   * The bracket is worked out exactly, and the last term is at most half of it.
   */
  private String spread(AggregateCall call, Function<Total.Kind, String> total) {
    String count = "nullif(" + total.apply(Total.Kind.COUNT) + ", 0)";
    String sum = dialect.digits(total.apply(Total.Kind.SUM), NumberCasts.widest(scaleOf(call)));
    String mean = rounded(sum, count);
    String rest = "(%s - %s * %s)".formatted(sum, count, mean);
    String factor = "(" + sum + " + " + rest + ")";
    Function<Total.Kind, String> squares =
        kind -> dialect.digits(total.apply(kind), NumberCasts.widest(0));
    String bracket =
        Total.behind(call, input).contains(Total.of(Total.Kind.SQUARES, call, input))
            ? dialect.toFloat(squares.apply(Total.Kind.SQUARES) + " - " + mean + " * " + factor)
            : inTwoLimbs(squares, mean, factor);
    String deviations =
        "(%s - power(%s, 2) / %s) / %s"
            .formatted(
                bracket,
                dialect.toFloat(rest),
                count,
                dialect.toFloat("'1e" + 2 * scaleOf(call) + "'"));
    return FloatStatistics.spread(call.function(), deviations, count);
  }

  /** {@code squares - mean * factor} as a float, where neither side need fit 38 digits. */
  private String inTwoLimbs(Function<Total.Kind, String> squares, String mean, String factor) {
    String base = String.valueOf(Total.BASE);
    String high =
        "%s - %s * %s"
            .formatted(
                squares.apply(Total.Kind.SQUARES_HIGH), mean, dialect.quotient(factor, base));
    String low =
        "(%s - %s * (%s %% %s))"
            .formatted(squares.apply(Total.Kind.SQUARES_LOW), mean, factor, base);
    return "%s * %s + %s"
        .formatted(
            dialect.toFloat(high + " + " + dialect.quotient(low, base)),
            base,
            dialect.toFloat(low + " % " + base));
  }

  /** The quotient, rounded half away from zero. */
  private String rounded(String dividend, String divisor) {
    return dialect.quotient(
        "2 * %1$s + CASE WHEN %1$s < 0 THEN -1 ELSE 1 END * %2$s".formatted(dividend, divisor),
        "2 * " + divisor);
  }

  private int scaleOf(AggregateCall call) {
    return input.get(call.arguments().get(0)).scale();
  }
}
