package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.LocalTime;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Times of day, as {@code LocalTime} in whole microseconds. */
public enum TimeDomain implements Domain {
  INSTANCE;

  private static final WrittenForm FORM = WrittenForm.of(TimestampDomain.CLOCK);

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
    return of(FORM.read(text, Type.TIME), 1);
  }

  @Override
  public String print(Object value) {
    return IntervalDomain.clock(((LocalTime) value).toNanoOfDay() / 1000);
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
    return value instanceof LocalTime time && time.toNanoOfDay() % 1000 == 0 ? value : null;
  }

  @Override
  public int compare(Object left, Object right) {
    return ((LocalTime) left).compareTo((LocalTime) right);
  }
}
