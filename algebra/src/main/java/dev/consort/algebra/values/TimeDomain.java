package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.LocalTime;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Times of day, as {@code LocalTime} in whole microseconds, and the day's end. */
public enum TimeDomain implements Domain {
  INSTANCE;

  /** Stands for 24:00, as it does in PostgreSQL's driver. */
  public static final LocalTime END_OF_DAY = LocalTime.MAX;

  public static final String END_SYNTAX = "24:00(?::00(?:[.]0{1,6})?)?";

  private static final WrittenForm FORM = WrittenForm.of(TimestampDomain.CLOCK + "|" + END_SYNTAX);

  /** The microseconds since the day began. */
  public static long microseconds(LocalTime time) {
    return time.equals(END_OF_DAY) ? Interval.DAY : time.toNanoOfDay() / 1000;
  }

  /** The time in four groups of a match of {@link TimestampDomain#CLOCK}, or else midnight. */
  static LocalTime of(Matcher parts, int first) {
    IntFunction<String> part = index -> Objects.requireNonNullElse(parts.group(first + index), "0");
    String fraction = part.apply(3);
    return LocalTime.of(
        Integer.parseInt(part.apply(0)),
        Integer.parseInt(part.apply(1)),
        Integer.parseInt(part.apply(2)),
        Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
  }

  @Override
  public LocalTime parse(String text) {
    Matcher parts = FORM.read(text, Type.TIME);
    return parts.group(1) == null ? END_OF_DAY : of(parts, 1);
  }

  @Override
  public String print(Object value) {
    return IntervalDomain.clock(microseconds((LocalTime) value));
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return LocalTime.class;
  }

  @Override
  public Object zero() {
    return LocalTime.MIDNIGHT;
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof LocalTime time
            && (time.toNanoOfDay() % 1000 == 0 || time.equals(END_OF_DAY))
        ? value
        : null;
  }

  @Override
  public int compare(Object left, Object right) {
    return ((LocalTime) left).compareTo((LocalTime) right);
  }
}
