package dev.consort.algebra.functions;

import static dev.consort.algebra.Type.DATE;
import static dev.consort.algebra.Type.FLOAT;
import static dev.consort.algebra.Type.INT;
import static dev.consort.algebra.Type.INTERVAL;
import static dev.consort.algebra.Type.TIMESTAMP;
import static dev.consort.algebra.functions.Functions.apply;
import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.Interval;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Functions and operators of dates, times, timestamps and intervals. */
final class TimeFunctions {
  private static final List<String> INTERVAL_PARTS =
      List.of("year", "month", "day", "hour", "minute", "microsecond", "epoch");
  private static final List<String> CALENDAR_PARTS =
      List.of("quarter", "week", "dow", "isodow", "doy", "isoyear", "decade", "century");

  /** The parts that only grow with time. Any other part of an infinite date is null. */
  private static final List<String> YEAR_COUNTS = List.of("year", "isoyear", "decade", "century");

  private static final List<String> TRUNCATIONS =
      List.of("decade", "year", "quarter", "month", "week", "day", "hour", "minute", "second");
  private static final List<String> INTERVAL_FIELDS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  private TimeFunctions() {}

  static void define(FunctionTable table) {
    table.add("date", 1, 1, call -> CastFunctions.cast(call.get(0), DATE));
    table.add("timestamp", 1, 1, call -> CastFunctions.cast(call.get(0), TIMESTAMP));
    table.add("interval", 1, 1, call -> CastFunctions.cast(call.get(0), INTERVAL));
    table.add("make_date", Function.MAKE_DATE, DATE, INT, INT, INT);
    table.add("make_interval", 1, INTERVAL_FIELDS.size(), TimeFunctions::makeInterval);
    table.add("age", 2, 2, TimeFunctions::age);
    table.add("justify_interval", Function.CANONICAL, INTERVAL, INTERVAL);
    table.add("justify_days", 1, 1, call -> justifyDays(call.as(0, INTERVAL)));
    table.add("justify_hours", 1, 1, call -> justifyHours(call.as(0, INTERVAL)));
    table.add("date_trunc", 2, 3, TimeFunctions::truncate);
    table.add("date_part", 2, 2, TimeFunctions::floatPart);
    table.add("isfinite", 1, 1, TimeFunctions::isFinite);
    table.add(
        "extract",
        2,
        3,
        call ->
            call.size() == 2 && isTemporal(call.get(1))
                ? extract(call)
                : PatternFunctions.group(call));
    for (String unit : List.of("year", "quarter", "month", "day", "hour", "minute")) {
      table.add(unit, 1, 1, call -> localPart(unit, temporal(call, 0)));
    }
    table.add(
        "to_timestamp",
        1,
        2,
        call ->
            call.size() == 2
                ? DateReading.of(call, TIMESTAMP)
                : ofEpoch(call.get(0), call.as(0, FLOAT)));
  }

  private static Expr ofEpoch(Expr given, Expr seconds) {
    Expr moment = call("+", Literals.parse("1970-01-01", TIMESTAMP), times("second", seconds));
    boolean isExact =
        given.type().isNumber() && !given.type().equals(FLOAT) && !given.type().equals(Type.REAL);
    return isExact ? moment : withInfinities(seconds, moment);
  }

  /** A result that is infinite where the value is. Each is a float, a date or a time. */
  private static Expr withInfinities(Expr value, Expr otherwise) {
    List<Expr> branches = new ArrayList<>();
    for (Infinite end : Infinite.values()) {
      branches.add(call("=", value, Literals.parse(end.text(), value.type())));
      branches.add(Literals.parse(end.text(), otherwise.type()));
    }
    branches.add(otherwise);
    return call("case", branches);
  }

  private static Expr isFinite(CallArguments call) {
    Expr value = temporal(call, 0);
    if (value.type().equals(Type.TIME)) {
      throw call.mismatch();
    }
    return value.type().equals(INTERVAL)
        ? call("case", call("is not null", value), Expr.of(true))
        : call(
            "and",
            call(">", value, Expr.of(Infinite.PAST.text())),
            call("<", value, Expr.of(Infinite.FUTURE.text())));
  }

  private static Expr floatPart(CallArguments call) {
    Expr whole = extract(call);
    Expr value = temporal(call, 1);
    if (unit(call).equals("epoch") && !value.finite().equals(value)) {
      return withInfinities(value, call("date_part", call.get(0), value.finite()));
    }
    return yearsAsFloat(whole).orElseGet(() -> CastFunctions.cast(whole, FLOAT));
  }

  /** If a value counts the years of a date, the same as a float, which cannot fail on infinity. */
  static Optional<Expr> yearsAsFloat(Expr value) {
    if (!(value instanceof Expr.Call call)) {
      return Optional.empty();
    } else if (call.function() == Function.CAST
        && call.type().isDecimal()
        && !call.function().canFail(call)) {
      return yearsAsFloat(call.arguments().get(0));
    }
    return call.function() == Function.DATE_PART
            && call.function().canFail(call)
            && YEAR_COUNTS.contains(Literals.value(call.arguments().get(0)))
        ? Optional.of(new Expr.Call(Function.DATE_PART, call.arguments(), FLOAT))
        : Optional.empty();
  }

  static boolean isTemporal(Expr value) {
    return value.type().isMoment()
        || value.type().equals(INTERVAL)
        || value.type().equals(Type.TIME);
  }

  /** An instant as a timestamp in its zone, and a time as one on the first day of 1970. */
  static Expr onTheClock(Expr value) {
    return value.type().equals(Type.TIME)
        ? apply(Function.CAST, TIMESTAMP, value)
        : ZoneFunctions.local(value);
  }

  /** The microseconds of a time. A difference of timestamps would make a day of 24 hours. */
  private static Expr sinceMidnight(Expr time) {
    return part("epoch", onTheClock(time));
  }

  /** A part as a clock or a calendar shows it. A time's hour may be 24. */
  private static Expr localPart(String unit, Expr value) {
    return unit.equals("hour") && value.type().equals(Type.TIME)
        ? with("/", sinceMidnight(value), Interval.HOUR)
        : part(unit, onTheClock(value));
  }

  /** So many of a unit, as an interval. */
  static Expr times(String unit, Expr count) {
    return call("*", Literals.parse("1 " + unit, INTERVAL), count);
  }

  /** An interval's years and months, in months. */
  static Expr months(Expr span) {
    return call("+", call("*", part("year", span), Expr.of(12)), part("month", span));
  }

  private static Expr justifyDays(Expr span) {
    Expr days = call("+", times("month", months(span)), times("day", part("day", span)));
    return call("+", call("justify_interval", days), call("-", span, days));
  }

  private static Expr justifyHours(Expr span) {
    Expr months = times("month", months(span));
    Expr middle = Literals.parse("5000-01-01", TIMESTAMP);
    return call("+", months, call("-", call("+", middle, call("-", span, months)), middle));
  }

  private static Expr age(CallArguments call) {
    Type type =
        call.values().stream().anyMatch(ZoneFunctions::isInstant)
            ? CastFunctions.common(call.values())
            : TIMESTAMP;
    return apply(
        Function.AGE,
        INTERVAL,
        ZoneFunctions.local(call.as(0, type)),
        ZoneFunctions.local(call.as(1, type)));
  }

  static Expr arithmetic(Function operator, CallArguments call) {
    boolean commutes = operator == Function.ADD || operator == Function.MULTIPLY;
    int main = commutes && rank(call.get(1)) > rank(call.get(0)) ? 1 : 0;
    int other = 1 - main;
    Expr value = call.get(main);
    if (operator == Function.MULTIPLY || operator == Function.DIVIDE) {
      return apply(operator, INTERVAL, call.as(main, INTERVAL), call.as(other, FLOAT));
    } else if (operator == Function.MODULO) {
      throw call.mismatch();
    } else if (value.type().equals(INTERVAL)) {
      return call.to(operator, INTERVAL, INTERVAL, INTERVAL);
    }
    boolean subtracts = operator == Function.SUBTRACT;
    if (value.type().equals(Type.TIME)) {
      return subtracts && !call.is(1, Type.Kind.INTERVAL)
          ? times(
              "microsecond", call("-", sinceMidnight(value), sinceMidnight(call.as(1, Type.TIME))))
          : CastFunctions.cast(
              call(call.name(), onTheClock(value), call.as(other, INTERVAL)), Type.TIME);
    } else if (call.is(other, Type.Kind.TIME)) {
      return call(call.name(), value, CastFunctions.cast(call.get(other), INTERVAL));
    }
    if (subtracts && !call.is(1, Type.Kind.INT) && !call.is(1, Type.Kind.INTERVAL)) {
      Type type = CastFunctions.common(call.values());
      return apply(
          Function.DIFFERENCE,
          type.equals(DATE) ? INT : INTERVAL,
          ZoneFunctions.utc(call.as(0, type)),
          ZoneFunctions.utc(call.as(1, type)));
    } else if (ZoneFunctions.isInstant(value)) {
      Expr span = call.as(other, INTERVAL);
      return ZoneFunctions.shifted(value, subtracts ? Arithmetic.negate(span) : span);
    }
    boolean byDays = value.type().equals(DATE) && call.is(other, Type.Kind.INT);
    Type type = byDays ? DATE : TIMESTAMP;
    Expr shift = call.as(other, byDays ? INT : INTERVAL);
    return apply(
        Function.SHIFT, type, call.as(main, type), subtracts ? Arithmetic.negate(shift) : shift);
  }

  /** A whole part of a date, timestamp or interval, as an int. */
  static Expr part(String unit, Expr value) {
    boolean isSpan = value.type().equals(INTERVAL);
    if (!INTERVAL_PARTS.contains(unit) && (isSpan || !CALENDAR_PARTS.contains(unit))) {
      throw MismatchException.unsupported(
          "the unit \"" + unit + "\" is not supported for " + value.type());
    }
    boolean grows = YEAR_COUNTS.contains(unit) || unit.equals("epoch");
    return apply(Function.DATE_PART, INT, Expr.of(unit), grows ? value : value.finite());
  }

  private static int rank(Expr value) {
    return value.type().isMoment()
        ? 3
        : value.type().equals(Type.TIME) ? 2 : isTemporal(value) ? 1 : 0;
  }

  private static Expr temporal(CallArguments call, int index) {
    return isTemporal(call.get(index)) ? call.get(index) : call.as(index, TIMESTAMP);
  }

  private static String unit(CallArguments call) {
    String written = call.text(0, "unit").toLowerCase(Locale.ROOT);
    return switch (written) {
      case "us", "usec", "usecs" -> "microsecond";
      case "ms", "msec", "msecs" -> "millisecond";
      case "s", "sec", "secs" -> "second";
      case "m", "min", "mins" -> "minute";
      case "h", "hr", "hrs" -> "hour";
      case "d" -> "day";
      case "w" -> "week";
      case "mon", "mons" -> "month";
      case "qtr" -> "quarter";
      case "y", "yr", "yrs" -> "year";
      case "centuries" -> "century";
      case "millennia" -> "millennium";
      default -> written.replaceFirst("s$", "");
    };
  }

  private static Expr extract(CallArguments call) {
    String unit = unit(call);
    if (call.is(1, Type.Kind.TIME) && !unit.matches("hour|minute|.*second|epoch")) {
      throw MismatchException.type("a time has no " + unit);
    } else if (unit.matches("timezone(_hour|_minute)?") && ZoneFunctions.isInstant(call.get(1))) {
      Expr seconds = ZoneFunctions.offset(call.get(1));
      return CastFunctions.asDecimal(
          unit.endsWith("hour")
              ? with("/", seconds, 3600)
              : unit.endsWith("minute") ? with("%", with("/", seconds, 60), 60) : seconds);
    }
    Expr value =
        onTheClock(unit.equals("epoch") ? ZoneFunctions.utc(temporal(call, 1)) : temporal(call, 1));
    return switch (unit) {
      case "second" -> scaled(part("microsecond", value), 6);
      case "millisecond" -> scaled(part("microsecond", value), 3);
      case "epoch" ->
          value.type().equals(DATE)
              ? CastFunctions.asDecimal(call("/", part(unit, value), Expr.of(1_000_000)))
              : scaled(part(unit, value), 6);
      default -> CastFunctions.asDecimal(localPart(unit, temporal(call, 1)));
    };
  }

  private static Expr scaled(Expr whole, int places) {
    return call("*", whole, Literals.decimal(BigDecimal.ONE.movePointLeft(places)));
  }

  private static Expr truncate(CallArguments call) {
    String unit = unit(call);
    Optional<Expr> cut;
    if (ZoneFunctions.isInstant(call.get(1))) {
      return ZoneFunctions.truncated(unit, call);
    } else if (call.size() == 3) {
      throw call.mismatch();
    } else if (call.is(1, Type.Kind.INTERVAL) || call.is(1, Type.Kind.TIME)) {
      cut = TimePrecision.cutInterval(unit, CastFunctions.cast(call.get(1), INTERVAL));
    } else if (TRUNCATIONS.contains(unit)) {
      return apply(Function.DATE_TRUNC, TIMESTAMP, Expr.of(unit), call.as(1, TIMESTAMP));
    } else {
      cut = TimePrecision.cutTimestamp(unit, call.as(1, TIMESTAMP));
    }
    return cut.orElseThrow(
        () -> MismatchException.unsupported("`date_trunc` does not support \"" + unit + "\""));
  }

  private static Expr makeInterval(CallArguments call) {
    return IntStream.range(0, call.size())
        .filter(index -> index == 0 || !call.get(index).equals(Expr.of(0)))
        .mapToObj(
            index ->
                call(
                    "*",
                    Literals.parse("1 " + INTERVAL_FIELDS.get(index), INTERVAL),
                    call.as(index, index == INTERVAL_FIELDS.size() - 1 ? FLOAT : INT)))
        .reduce((sum, next) -> call("+", sum, next))
        .orElseThrow();
  }
}
