package dev.consort.algebra.functions;

import static dev.consort.algebra.Type.DATE;
import static dev.consort.algebra.Type.FLOAT;
import static dev.consort.algebra.Type.INT;
import static dev.consort.algebra.Type.INTERVAL;
import static dev.consort.algebra.Type.TIMESTAMP;
import static dev.consort.algebra.functions.Functions.apply;
import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Functions and operators of dates, timestamps and intervals. There are no time zones. */
final class TimeFunctions {
  private static final List<String> INTERVAL_PARTS =
      List.of("year", "month", "day", "hour", "minute", "microsecond", "epoch");
  private static final List<String> CALENDAR_PARTS =
      List.of("quarter", "week", "dow", "isodow", "doy", "isoyear", "decade", "century");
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
    table.add("age", Function.AGE, INTERVAL, TIMESTAMP, TIMESTAMP);
    table.add("date_trunc", 2, 2, TimeFunctions::truncate);
    table.add("date_part", 2, 2, call -> CastFunctions.cast(extract(call), FLOAT));
    table.add(
        "extract",
        2,
        3,
        call ->
            call.size() == 2 && isTemporal(call.get(1))
                ? extract(call)
                : PatternFunctions.group(call));
    for (String unit : List.of("year", "quarter", "month", "day", "hour", "minute")) {
      table.add(unit, 1, 1, call -> part(unit, temporal(call, 0)));
    }
    table.add(
        "to_timestamp",
        1,
        1,
        call ->
            call(
                "+",
                Literals.parse("1970-01-01", TIMESTAMP),
                call("*", Literals.parse("1 second", INTERVAL), call.as(0, FLOAT))));
  }

  static boolean isTemporal(Expr value) {
    return CastFunctions.isMoment(value.type()) || value.type().equals(INTERVAL);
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
    if (subtracts && !call.is(1, Type.Kind.INT) && !call.is(1, Type.Kind.INTERVAL)) {
      Type type = CastFunctions.common(call.values());
      return call.to(Function.DIFFERENCE, type.equals(DATE) ? INT : INTERVAL, type, type);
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
    return apply(Function.DATE_PART, INT, Expr.of(unit), value);
  }

  private static int rank(Expr value) {
    return (isTemporal(value) ? 1 : 0) + (CastFunctions.isMoment(value.type()) ? 1 : 0);
  }

  private static Expr temporal(CallArguments call, int index) {
    return isTemporal(call.get(index)) ? call.get(index) : call.as(index, TIMESTAMP);
  }

  private static String unit(CallArguments call) {
    return call.text(0, "unit").toLowerCase(Locale.ROOT).replaceFirst("s$", "");
  }

  private static Expr extract(CallArguments call) {
    Expr value = temporal(call, 1);
    String unit = unit(call);
    return switch (unit) {
      case "second" -> scaled(part("microsecond", value), 6);
      case "millisecond" -> scaled(part("microsecond", value), 3);
      case "epoch" ->
          value.type().equals(DATE)
              ? CastFunctions.asDecimal(call("/", part(unit, value), Expr.of(1_000_000)))
              : scaled(part(unit, value), 6);
      default -> CastFunctions.asDecimal(part(unit, value));
    };
  }

  private static Expr scaled(Expr whole, int places) {
    return call("*", whole, Literals.decimal(BigDecimal.ONE.movePointLeft(places)));
  }

  private static Expr truncate(CallArguments call) {
    String unit = unit(call);
    if (!TRUNCATIONS.contains(unit)) {
      throw MismatchException.unsupported("`date_trunc` does not support \"" + unit + "\"");
    }
    return apply(Function.DATE_TRUNC, TIMESTAMP, Expr.of(unit), call.as(1, TIMESTAMP));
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
