package dev.consort.algebra.values;

import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * A span of time in PostgreSQL's three parts. As records, {@code 1 month} and {@code 30 days}
 * differ, since they shift a date differently. SQL compares only their lengths. Arithmetic fails
 * with {@link ValueFailure#DATE_RANGE} where a part overflows.
 */
public record Interval(int months, int days, long microseconds) implements java.io.Serializable {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  public static final int DAYS_A_MONTH = 30;
  public static final Interval ZERO = new Interval(0, 0, 0);

  private static final long SECONDS_A_DAY = DAY / SECOND;

  /** One of the unit that has this name. */
  public static Optional<Interval> unit(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "century", "centuries" -> new Interval(1200, 0, 0);
          case "decade", "decades" -> new Interval(120, 0, 0);
          case "y", "yr", "yrs", "year", "years" -> new Interval(12, 0, 0);
          case "mon", "mons", "month", "months" -> new Interval(1, 0, 0);
          case "w", "week", "weeks" -> new Interval(0, 7, 0);
          case "d", "day", "days" -> new Interval(0, 1, 0);
          case "h", "hr", "hrs", "hour", "hours" -> new Interval(0, 0, HOUR);
          case "m", "min", "mins", "minute", "minutes" -> new Interval(0, 0, MINUTE);
          case "s", "sec", "secs", "second", "seconds" -> new Interval(0, 0, SECOND);
          case "ms", "millisecond", "milliseconds" -> new Interval(0, 0, 1000);
          case "us", "microsecond", "microseconds" -> new Interval(0, 0, 1);
          default -> null;
        });
  }

  /** With a month as 30 days, and a day as 24 hours. */
  public BigInteger lengthInMicroseconds() {
    return BigInteger.valueOf((long) months * DAYS_A_MONTH + days)
        .multiply(BigInteger.valueOf(DAY))
        .add(BigInteger.valueOf(microseconds));
  }

  /** The same length in as many months, and then days, as it holds. */
  public Interval justified() {
    BigInteger[] wholeDays = lengthInMicroseconds().divideAndRemainder(BigInteger.valueOf(DAY));
    long allDays = wholeDays[0].longValue();
    long allMonths = allDays / DAYS_A_MONTH;
    ValueFailure.DATE_RANGE.when(allMonths != (int) allMonths);
    return new Interval((int) allMonths, (int) (allDays % DAYS_A_MONTH), wholeDays[1].longValue());
  }

  /** As PostgreSQL prints it. */
  @Override
  public String toString() {
    return IntervalDomain.INSTANCE.print(this);
  }

  public Interval plus(Interval other) {
    try {
      return new Interval(
          Math.addExact(months, other.months),
          Math.addExact(days, other.days),
          Math.addExact(microseconds, other.microseconds));
    } catch (ArithmeticException overflow) {
      throw ValueFailure.DATE_RANGE.exception();
    }
  }

  public Interval negated() {
    ValueFailure.DATE_RANGE.when(
        months == Integer.MIN_VALUE || days == Integer.MIN_VALUE || microseconds == Long.MIN_VALUE);
    return new Interval(-months, -days, -microseconds);
  }

  public Interval times(double factor) {
    return scaled(part -> part * factor);
  }

  public Interval dividedBy(double divisor) {
    ValueFailure.DIVISION_BY_ZERO.when(divisor == 0);
    return scaled(part -> part / divisor);
  }

  /** The moment that lies this long after another. */
  public LocalDateTime after(LocalDateTime start) {
    return start.plusMonths(months).plusDays(days).plus(microseconds, ChronoUnit.MICROS);
  }

  /** Fractions of months spill into days, and those of days into the time. */
  private Interval scaled(DoubleUnaryOperator scale) {
    double allMonths = scale.applyAsDouble(months);
    double allDays = scale.applyAsDouble(days);
    double spilledDays = toSixPlaces(allMonths % 1 * DAYS_A_MONTH);
    double seconds = toSixPlaces((allDays % 1 + spilledDays - (int) spilledDays) * SECONDS_A_DAY);
    int carriedDays = (int) (seconds / SECONDS_A_DAY);
    double time =
        scale.applyAsDouble((double) microseconds)
            + (seconds - (double) (carriedDays * SECONDS_A_DAY)) * SECOND;
    ValueFailure.DATE_RANGE.when(
        !(Math.abs(allMonths) < 0x1p31 && Math.abs(allDays) < 0x1p31 && Math.abs(time) < 0x1p63));
    return new Interval((int) allMonths, (int) allDays, (long) Math.rint(time))
        .plus(new Interval(0, carriedDays + (int) spilledDays, 0));
  }

  private static double toSixPlaces(double number) {
    return Math.rint(number * SECOND) / SECOND;
  }
}
