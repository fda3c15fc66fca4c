package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import java.math.BigDecimal;
import java.util.List;

/** The units that may follow an interval, as in {@code INTERVAL '3' DAY}. */
final class IntervalFields {
  private static final List<String> UNITS =
      List.of("year", "month", "day", "hour", "minute", "second");

  private IntervalFields() {}

  /**
   * A bare number counts the last unit. PostgreSQL also drops whatever is smaller than that unit,
   * so a value that has such a part is refused.
   */
  static Expr cast(Expr value, String fields) {
    String unit = fields.substring(fields.lastIndexOf(' ') + 1);
    if (UNITS.contains(unit)
        && !fields.equals("minute to second")
        && Literals.value(value) instanceof String text) {
      String spelt = text.matches(" *[-+]?[\\d.]+ *") ? text.strip() + " " + unit : text;
      Expr interval = Functions.cast(Expr.of(spelt), Type.INTERVAL);
      if (isWhole(parts(interval), unit)) {
        return interval;
      }
    }
    String message = "`interval " + fields + "` of anything but a literal of whole units";
    throw Problem.of(Category.UNSUPPORTED, message + " is not supported").exception();
  }

  private static boolean isWhole(List<BigDecimal> parts, String unit) {
    long months = parts.get(0).longValue();
    long days = parts.get(1).longValue();
    long microseconds = parts.get(2).longValue();
    return switch (unit) {
      case "year" -> months % 12 == 0 && days == 0 && microseconds == 0;
      case "month" -> days == 0 && microseconds == 0;
      case "day" -> microseconds == 0;
      case "hour" -> microseconds % 3_600_000_000L == 0;
      case "minute" -> microseconds % 60_000_000 == 0;
      default -> true;
    };
  }

  /** The months, days and microseconds of a constant interval. Anything else has none. */
  static List<BigDecimal> parts(Expr value) {
    return value instanceof Expr.Call interval && interval.function() == Function.INTERVAL
        ? interval.arguments().stream()
            .map(part -> new BigDecimal(String.valueOf(Literals.value(part))))
            .toList()
        : List.of();
  }
}
