package dev.consort.algebra.values;

import static dev.consort.algebra.values.Interval.DAY;
import static dev.consort.algebra.values.Interval.HOUR;
import static dev.consort.algebra.values.Interval.MINUTE;
import static dev.consort.algebra.values.Interval.SECOND;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Intervals, as {@link Interval}. They compare by length, so {@code 1 month} equals {@code 30
 * days}.
 */
public enum IntervalDomain implements Domain {
  INSTANCE;

  private static final String PART =
      " *(?:([+-]?)([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]+)?))?"
          + "|([+-]?[0-9]+(?:[.][0-9]+)?) *([a-z]+))";
  private static final Pattern NEXT_PART = Pattern.compile("\\G" + PART);
  private static final String AGO = " ago";

  /** The one number that needs no unit. A spreadsheet means days by others, and SQL seconds. */
  private static final String ZERO = "0";

  /** The form of ISO 8601, such as {@code P1Y2M3DT4H}, with a group for each of its units. */
  private static final Pattern ISO =
      Pattern.compile(
          "p(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?:#h)?(?:#m)?(?:#s)?)?"
              .replace("#", "(-?[0-9]+(?:[.][0-9]+)?)"));

  private static final List<String> ISO_UNITS = List.of("y", "mon", "w", "d", "h", "min", "s");

  /** Reading digits takes quadratic time. */
  private static final int LONGEST = 256;

  /** Reads text such as {@code 1 year -2 days 03:00}. */
  @Override
  public Interval parse(String text) {
    String written = WrittenForm.trimmed(text);
    if (written.length() > LONGEST) {
      throw WrittenForm.invalid(text, Type.INTERVAL);
    }
    if (written.equals(ZERO)) {
      return Interval.ZERO;
    }
    written = inWords(written);
    boolean ago = written.endsWith(AGO);
    String parts = ago ? written.substring(0, written.length() - AGO.length()) : written;
    Interval sum = Interval.ZERO;
    int end = 0;
    try {
      for (Matcher part = NEXT_PART.matcher(parts); part.find(); end = part.end()) {
        sum =
            sum.plus(
                part.group(6) == null
                    ? time(part)
                    : fraction(
                        Interval.unit(part.group(6))
                            .orElseThrow(() -> WrittenForm.invalid(text, Type.INTERVAL)),
                        new BigDecimal(part.group(5))));
      }
    } catch (ArithmeticException tooLong) {
      throw ValueFailure.DATE_RANGE.exception();
    }
    if (end == 0 || end < parts.length()) {
      throw WrittenForm.invalid(text, Type.INTERVAL);
    }
    return ago ? sum.negated() : sum;
  }

  private static String inWords(String written) {
    Matcher iso = ISO.matcher(written);
    return iso.matches()
        ? IntStream.range(0, ISO_UNITS.size())
            .filter(unit -> iso.group(unit + 1) != null)
            .mapToObj(unit -> iso.group(unit + 1) + ISO_UNITS.get(unit))
            .collect(Collectors.joining(" "))
        : written;
  }

  private static Interval time(Matcher part) {
    BigDecimal seconds =
        new BigDecimal(part.group(2))
            .multiply(BigDecimal.valueOf(3600))
            .add(BigDecimal.valueOf(60L * Integer.parseInt(part.group(3))))
            .add(new BigDecimal(Objects.requireNonNullElse(part.group(4), "0")));
    return fraction(
        new Interval(0, 0, SECOND), part.group(1).equals("-") ? seconds.negate() : seconds);
  }

  /** So many of a unit. Years round to months; other fractions spill into the next part. */
  private static Interval fraction(Interval unit, BigDecimal amount) {
    BigDecimal months = amount.multiply(BigDecimal.valueOf(unit.months()));
    if (unit.months() > 1) {
      return new Interval(months.setScale(0, RoundingMode.HALF_EVEN).intValueExact(), 0, 0);
    }
    BigDecimal days =
        amount
            .multiply(BigDecimal.valueOf(unit.days()))
            .add(
                months
                    .remainder(BigDecimal.ONE)
                    .multiply(BigDecimal.valueOf(Interval.DAYS_A_MONTH)));
    BigDecimal rest =
        amount
            .multiply(BigDecimal.valueOf(unit.microseconds()))
            .add(days.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(DAY)));
    return new Interval(
        months.toBigInteger().intValueExact(),
        days.toBigInteger().intValueExact(),
        rest.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
  }

  /** As PostgreSQL prints it, with a sign on whatever follows a negative part. */
  @Override
  public String print(Object value) {
    var interval = (Interval) value;
    var words = new StringJoiner(" ");
    String plus = "";
    List<String> units = List.of("year", "mon", "day");
    int[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
    for (int unit = 0; unit < amounts.length; unit++) {
      int amount = amounts[unit];
      if (amount != 0) {
        words.add(
            (amount > 0 ? plus : "") + amount + " " + units.get(unit) + (amount == 1 ? "" : "s"));
        plus = amount < 0 ? "+" : "";
      }
    }
    if (interval.microseconds() != 0 || words.length() == 0) {
      words.add((interval.microseconds() < 0 ? "-" : plus) + clock(interval.microseconds()));
    }
    return words.toString();
  }

  /** Hours, minutes and seconds, without a sign. */
  static String clock(long microseconds) {
    String clock =
        twoDigits(microseconds / HOUR)
            + ":"
            + twoDigits(microseconds % HOUR / MINUTE)
            + ":"
            + twoDigits(microseconds % MINUTE / SECOND);
    long fraction = Math.abs(microseconds % SECOND);
    return fraction == 0
        ? clock
        : clock + BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1);
  }

  private static String twoDigits(long number) {
    return (Math.abs(number) < 10 ? "0" : "") + Math.abs(number);
  }

  @Override
  public String syntax() {
    return "(" + PART + ")+(" + AGO + ")?|" + ZERO + "|" + ISO.pattern();
  }

  @Override
  public Class<?> javaClass() {
    return Interval.class;
  }

  @Override
  public Object zero() {
    return Interval.ZERO;
  }

  @Override
  public Object canonical(Object value) {
    return ((Interval) value).justified();
  }

  @Override
  public int compare(Object left, Object right) {
    int sign =
        ((Interval) left)
            .lengthInMicroseconds()
            .compareTo(((Interval) right).lengthInMicroseconds());
    return sign != 0 || left.equals(right) ? sign : print(left).compareTo(print(right));
  }
}
