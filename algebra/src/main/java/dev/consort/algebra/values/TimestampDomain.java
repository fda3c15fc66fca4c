package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Timestamps without a zone, as {@code LocalDateTime} in whole microseconds. */
public enum TimestampDomain implements Domain {
  INSTANCE;

  private static final WrittenForm FORM =
      WrittenForm.of(
          "([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})"
              + "(?:[ t]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.]([0-9]{1,6}))?)?)?");

  /** The microseconds since 1970 began. */
  public static long microseconds(LocalDateTime moment) {
    return moment.toEpochSecond(ZoneOffset.UTC) * Interval.SECOND
        + moment.get(ChronoField.MICRO_OF_SECOND);
  }

  static LocalDateTime read(String text, Type type) {
    Matcher parts = FORM.read(text, type);
    IntUnaryOperator part =
        group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    String fraction = Objects.requireNonNullElse(parts.group(7), "");
    ValueFailure.DATE_RANGE.when(!DateDomain.isOrdinary(part.applyAsInt(1)));
    try {
      return LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
          .atTime(
              part.applyAsInt(4),
              part.applyAsInt(5),
              part.applyAsInt(6),
              Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
    } catch (DateTimeException noSuchDay) {
      throw ValueFailure.DATE_RANGE.exception();
    }
  }

  @Override
  public LocalDateTime parse(String text) {
    return read(text, Type.TIMESTAMP);
  }

  @Override
  public String print(Object value) {
    var moment = (LocalDateTime) value;
    return DateDomain.print(
        moment.toLocalDate(),
        " " + IntervalDomain.clock(moment.toLocalTime().toNanoOfDay() / 1000));
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return LocalDateTime.class;
  }

  @Override
  public Object zero() {
    return LocalDate.EPOCH.atStartOfDay();
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof LocalDateTime moment
            && DateDomain.isOrdinary(moment.getYear())
            && moment.get(ChronoField.NANO_OF_SECOND) % 1000 == 0
        ? value
        : null;
  }

  @Override
  public String literal(Object value) {
    String text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
    return "timestamp(\"" + text.replace('T', ' ') + "\")";
  }

  @Override
  public double position(Object value) {
    return (double) ((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC);
  }

  @Override
  public int compare(Object left, Object right) {
    return ((LocalDateTime) left).compareTo((LocalDateTime) right);
  }
}
