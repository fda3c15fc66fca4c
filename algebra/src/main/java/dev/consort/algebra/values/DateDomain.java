package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Dates, as {@code LocalDate}. */
public enum DateDomain implements Domain {
  INSTANCE;

  private static final int LAST_YEAR = 9999;

  /** Whether a year is one that a source or a text can give. A constant shift can pass these. */
  public static boolean isOrdinary(int year) {
    return year >= 1 && year <= LAST_YEAR;
  }

  /** The days since 1970 began. The infinities are plus and minus the largest {@code int}. */
  public static int days(LocalDate day) {
    Infinite end = Infinite.of(day);
    return end == null ? Math.toIntExact(day.toEpochDay()) : end.sign() * Integer.MAX_VALUE;
  }

  /** The inverse of {@link #days}. */
  public static LocalDate ofDays(long days) {
    return Math.abs(days) < Integer.MAX_VALUE
        ? LocalDate.ofEpochDay(days)
        : days > 0 ? LocalDate.MAX : LocalDate.MIN;
  }

  /** The timestamp that a date is cast to. */
  public static LocalDateTime start(LocalDate day) {
    return day.equals(LocalDate.MAX) ? LocalDateTime.MAX : day.atStartOfDay();
  }

  /** A date and then some text, with the era after both. */
  static String print(LocalDate day, String time) {
    int year = day.getYear();
    return isOrdinary(year)
        ? day + time
        : String.format(
            Locale.ROOT,
            "%04d-%02d-%02d%s%s",
            year > 0 ? year : 1 - year,
            day.getMonthValue(),
            day.getDayOfMonth(),
            time,
            year > 0 ? "" : " BC");
  }

  @Override
  public String print(Object value) {
    Infinite end = Infinite.of(value);
    return end == null ? print((LocalDate) value, "") : end.text();
  }

  /** A time may follow the date, and is dropped. */
  @Override
  public LocalDate parse(String text) {
    return TimestampDomain.read(text, Type.DATE).toLocalDate();
  }

  @Override
  public String syntax() {
    return TimestampDomain.INSTANCE.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return LocalDate.class;
  }

  @Override
  public Object zero() {
    return LocalDate.EPOCH;
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof LocalDate day && (isOrdinary(day.getYear()) || Infinite.of(day) != null)
        ? value
        : null;
  }

  @Override
  public String literal(Object value) {
    return "date(\"" + (Infinite.of(value) == null ? value : print(value)) + "\")";
  }

  @Override
  public double position(Object value) {
    Infinite end = Infinite.of(value);
    return end == null ? (double) ((LocalDate) value).toEpochDay() : end.asFloat();
  }

  @Override
  public int compare(Object left, Object right) {
    return ((LocalDate) left).compareTo((LocalDate) right);
  }
}
