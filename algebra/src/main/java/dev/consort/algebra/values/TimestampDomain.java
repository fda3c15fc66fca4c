package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Timestamps without a zone, as {@code LocalDateTime} in whole microseconds. */
public enum TimestampDomain implements Domain {
  INSTANCE;

  /** Matches what follows a time that has an offset of its own. */
  public static final String OFFSET =
      " ?(z|utc|[+-](?:0[0-9]|1[0-5])(?:[0-5][0-9]|:[0-5][0-9](?::[0-5][0-9])?)?)";

  static final String DAY = "([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})";
  static final String CLOCK =
      "([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.]([0-9]{1,6}))?)?";

  /** A zone may follow the time, and is passed over. */
  static final WrittenForm FORM = WrittenForm.of(DAY + "(?:[ t]" + CLOCK + "(?:" + OFFSET + ")?)?");

  /** The microseconds since 1970 began. The infinities are plus and minus the largest long. */
  public static long microseconds(LocalDateTime moment) {
    Infinite end = Infinite.of(moment);
    return end != null
        ? end.sign() * Long.MAX_VALUE
        : moment.toEpochSecond(ZoneOffset.UTC) * Interval.SECOND
            + moment.get(ChronoField.MICRO_OF_SECOND);
  }

  /** The inverse of {@link #microseconds}. */
  public static LocalDateTime ofMicroseconds(long microseconds) {
    if (microseconds == Long.MAX_VALUE || microseconds == -Long.MAX_VALUE) {
      return microseconds > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(microseconds, Interval.SECOND),
        (int) Math.floorMod(microseconds, Interval.SECOND) * 1000,
        ZoneOffset.UTC);
  }

  static LocalDateTime read(String text, Type type) {
    Infinite end = Infinite.named(text);
    return end == null ? of(FORM.read(text, type)) : end.timestamp();
  }

  /** The moment in a match of {@link #DAY} and then {@link #CLOCK}. */
  static LocalDateTime of(Matcher parts) {
    IntUnaryOperator part = group -> Integer.parseInt(parts.group(group));
    ValueFailure.DATE_RANGE.when(!DateDomain.isOrdinary(part.applyAsInt(1)));
    try {
      return LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
          .atTime(TimeDomain.of(parts, 4));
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
    Infinite end = Infinite.of(moment);
    return end != null
        ? end.text()
        : DateDomain.print(
            moment.toLocalDate(),
            " " + IntervalDomain.clock(moment.toLocalTime().toNanoOfDay() / 1000));
  }

  @Override
  public String syntax() {
    return FORM.syntax() + "|" + Infinite.SYNTAX;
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
            && (Infinite.of(moment) != null
                || (DateDomain.isOrdinary(moment.getYear())
                    && moment.get(ChronoField.NANO_OF_SECOND) % 1000 == 0))
        ? value
        : null;
  }

  @Override
  public String literal(Object value) {
    String text =
        Infinite.of(value) != null
            ? print(value)
            : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
    return "timestamp(\"" + text.replace('T', ' ') + "\")";
  }

  @Override
  public double position(Object value) {
    Infinite end = Infinite.of(value);
    return end == null
        ? (double) ((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC)
        : end.asFloat();
  }

  @Override
  public int compare(Object left, Object right) {
    return ((LocalDateTime) left).compareTo((LocalDateTime) right);
  }
}
