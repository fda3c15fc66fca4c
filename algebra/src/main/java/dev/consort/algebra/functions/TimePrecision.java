package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;
import static dev.consort.algebra.functions.TimeFunctions.part;
import static dev.consort.algebra.functions.TimeFunctions.times;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.TimeDomain;
import java.util.Map;
import java.util.Optional;

/** Cuts and rounds times and intervals, where {@link Function#DATE_TRUNC} does not. */
final class TimePrecision {
  private static final Map<String, Integer> MONTHS =
      Map.of(
          "month",
          1,
          "quarter",
          3,
          "year",
          12,
          "decade",
          120,
          "century",
          1200,
          "millennium",
          12_000);
  private static final Map<String, Long> MICROSECONDS =
      Map.of(
          "microsecond",
          1L,
          "millisecond",
          1000L,
          "second",
          Interval.SECOND,
          "minute",
          Interval.MINUTE);
  private static final int MOST_PLACES = 6;

  private TimePrecision() {}

  /** {@code date_trunc} of an interval, which goes towards zero. */
  static Optional<Expr> cutInterval(String unit, Expr span) {
    Expr months = TimeFunctions.months(span);
    Integer length = MONTHS.get(unit);
    if (length != null) {
      return Optional.of(times("month", with("*", with("/", months, length), length)));
    }
    Expr days = call("+", times("month", months), times("day", part("day", span)));
    return switch (unit) {
      case "day" -> Optional.of(days);
      case "hour" -> Optional.of(call("+", days, times("hour", part("hour", span))));
      default -> withinMinute(unit, span);
    };
  }

  /** {@code date_trunc} of a timestamp, to a unit below a second or above a decade. */
  static Optional<Expr> cutTimestamp(String unit, Expr moment) {
    Expr finite = moment.finite();
    Optional<Expr> cut = withinMinute(unit, finite);
    Integer months = MONTHS.get(unit);
    if (months != null) {
      int years = months / 12;
      Expr first =
          with("+", with("*", with("/", with("-", part("year", finite), 1), years), years), 1);
      cut = Optional.of(call("make_date", first, Expr.of(1), Expr.of(1)));
    }
    return cut.map(start -> call("coalesce", start, moment));
  }

  private static Optional<Expr> withinMinute(String unit, Expr value) {
    return Optional.ofNullable(MICROSECONDS.get(unit))
        .map(
            length ->
                call(
                    "-",
                    value,
                    times("microsecond", with("%", part("microsecond", value), length))));
  }

  /** To so many places of a second. A half goes away from zero, which for a timestamp is 2000. */
  static Expr rounded(Expr value, int places) {
    if (places >= MOST_PLACES) {
      return value;
    } else if (ZoneFunctions.isInstant(value)) {
      return ZoneFunctions.ofUtc(rounded(ZoneFunctions.utc(value), places), value.type());
    }
    long unit = (long) Math.pow(10, MOST_PLACES - places);
    Expr rest = with("%", part("microsecond", TimeFunctions.onTheClock(value)), unit);
    Expr half = Expr.of(unit / 2);
    if (value.type().equals(Type.INTERVAL)) {
      half = call("case", with("<", rest, 0), Expr.of(-unit / 2), half);
    } else if (value.type().equals(Type.TIMESTAMP)) {
      half = call("case", call("<", value, Expr.of("2000-01-01")), Expr.of(unit / 2 - 1), half);
    }
    Expr shift = call("-", with("*", with("/", call("+", rest, half), unit), unit), rest);
    Expr result = call("+", value, times("microsecond", call("coalesce", shift, Expr.of(0))));
    if (!value.type().equals(Type.TIME)) {
      return result;
    }
    Expr wraps = call("and", with(">=", shift, 0), call("<", result, value));
    return call("case", wraps, Literals.of(TimeDomain.END_OF_DAY, Type.TIME), result);
  }
}
