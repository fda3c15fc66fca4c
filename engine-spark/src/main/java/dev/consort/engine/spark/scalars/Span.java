package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Magnitude;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/**
 * An interval. Spark has no such type that it can sort or store, so one is a text: its length in
 * digits, then its months and days as bits, in the case of 64 letters. Under a collation that
 * ignores case, {@code 1 month} then equals {@code 30 days} in every sort, join and group.
 */
record Span(int months, int days, long microseconds) {
  static final long SECOND = 1_000_000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  private static final int DAYS_A_MONTH = 30;

  /** Added to a length, it gives a positive number of a fixed width. */
  private static final BigInteger BIAS = BigInteger.TEN.pow(23).multiply(BigInteger.valueOf(5));

  static Span of(Expr.Call constant) {
    List<BigDecimal> parts =
        constant.arguments().stream().map(part -> Magnitude.constant(part).orElseThrow()).toList();
    return new Span(parts.get(0).intValue(), parts.get(1).intValue(), parts.get(2).longValue());
  }

  static Span decode(String text) {
    int digits = text.length() - Long.SIZE;
    long bits = 0;
    for (int at = digits; at < text.length(); at++) {
      bits = bits << 1 | (text.charAt(at) == 'X' ? 1 : 0);
    }
    int months = (int) (bits >> Integer.SIZE);
    int days = (int) bits;
    BigInteger length = new BigInteger(text.substring(0, digits)).subtract(BIAS);
    return new Span(months, days, length.subtract(length(months, days)).longValue());
  }

  String encode() {
    BigInteger length = length(months, days).add(BigInteger.valueOf(microseconds));
    var text = new StringBuilder(length.add(BIAS).toString());
    long bits = (long) months << Integer.SIZE | Integer.toUnsignedLong(days);
    for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
      text.append((bits >> bit & 1) == 1 ? 'X' : 'x');
    }
    return text.toString();
  }

  private static BigInteger length(long months, long days) {
    return BigInteger.valueOf(months * DAYS_A_MONTH + days).multiply(BigInteger.valueOf(DAY));
  }

  static Span apply(Operands call) {
    Span span = call.span(0);
    try {
      return switch (call.function()) {
        case ADD -> span.plus(call.span(1));
        case SUBTRACT -> span.plus(call.span(1).negated());
        case NEGATE -> span.negated();
        case MULTIPLY -> span.scaled(part -> part * call.floating(1));
        case DIVIDE -> {
          ValueFailure.when(
              call.floating(1) == 0,
              dev.consort.algebra.values.ValueFailure.DIVISION_BY_ZERO.message());
          yield span.scaled(part -> part / call.floating(1));
        }
        default -> throw call.unknown();
      };
    } catch (ArithmeticException overflow) {
      throw new ValueFailure(dev.consort.algebra.values.ValueFailure.DATE_RANGE.message());
    }
  }

  Span negated() {
    return new Span(
        Math.negateExact(months), Math.negateExact(days), Math.negateExact(microseconds));
  }

  private Span plus(Span other) {
    return new Span(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        Math.addExact(microseconds, other.microseconds));
  }

  /** Fractions of months spill into days, and those of days into the time. */
  private Span scaled(DoubleUnaryOperator scale) {
    double allMonths = scale.applyAsDouble(months);
    double allDays = scale.applyAsDouble(days);
    double spilledDays = toSixPlaces(allMonths % 1 * DAYS_A_MONTH);
    double secondsADay = (double) DAY / SECOND;
    double seconds = toSixPlaces((allDays % 1 + spilledDays - (int) spilledDays) * secondsADay);
    int carriedDays = (int) (seconds / secondsADay);
    double time =
        scale.applyAsDouble((double) microseconds) + (seconds - carriedDays * secondsADay) * SECOND;
    return new Span(
        Math.toIntExact(whole(allMonths)),
        Math.toIntExact(whole(allDays) + carriedDays + (int) spilledDays),
        whole(Math.rint(time)));
  }

  private static double toSixPlaces(double number) {
    return Math.rint(number * SECOND) / SECOND;
  }

  private static long whole(double number) {
    ValueFailure.when(
        Double.isNaN(number) || Math.abs(number) >= 0x1p63,
        dev.consort.algebra.values.ValueFailure.DATE_RANGE.message());
    return (long) number;
  }

  long part(String unit) {
    return switch (unit) {
      case "year" -> months / 12;
      case "month" -> months % 12;
      case "day" -> days;
      case "hour" -> microseconds / HOUR;
      case "minute" -> microseconds % HOUR / MINUTE;
      case "microsecond" -> microseconds % MINUTE;
      // For the epoch, a whole year counts as 365.25 days.
      default ->
          length(months, days)
              .add(BigInteger.valueOf(months / 12).multiply(BigInteger.valueOf(5 * DAY + 6 * HOUR)))
              .add(BigInteger.valueOf(microseconds))
              .longValueExact();
    };
  }

  /** As PostgreSQL prints it, with a sign on whatever follows a negative part. */
  String text() {
    List<String> words = new ArrayList<>();
    String plus = "";
    List<String> units = List.of("year", "mon", "day");
    int[] amounts = {months / 12, months % 12, days};
    for (int unit = 0; unit < amounts.length; unit++) {
      int amount = amounts[unit];
      if (amount != 0) {
        words.add(
            (amount > 0 ? plus : "") + amount + " " + units.get(unit) + (amount == 1 ? "" : "s"));
        plus = amount < 0 ? "+" : "";
      }
    }
    if (microseconds != 0 || words.isEmpty()) {
      words.add((microseconds < 0 ? "-" : plus) + clock(Math.abs(microseconds)));
    }
    return String.join(" ", words);
  }

  static String clock(long microseconds) {
    return String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%06d",
            microseconds / HOUR,
            microseconds % HOUR / MINUTE,
            microseconds % MINUTE / SECOND,
            microseconds % SECOND)
        .replaceFirst("[.]?0{0,6}$", "");
  }
}
