package dev.consort.broker.values;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts from one atomic type to another. */
public final class SchemaCasts {
  private SchemaCasts() {}

  /** The cast is a function for which {@link Builtin#isCast} holds. */
  public static Atomic apply(Builtin cast, Atomic value) {
    if (cast == Builtin.TO_STRING) {
      return new Atomic.Text(value.text());
    }
    if (value instanceof Atomic.Moment moment
        && (cast == Builtin.TO_DATE || cast == Builtin.TO_DATE_TIME)) {
      boolean isDate = cast == Builtin.TO_DATE;
      return new Atomic.Moment(
          isDate ? moment.local().toLocalDate().atStartOfDay() : moment.local(),
          moment.zone(),
          isDate);
    }
    if (value instanceof Atomic.TimeSpan span && isToDuration(cast)) {
      return new Atomic.TimeSpan(
          cast,
          cast == Builtin.TO_DAY_TIME ? 0 : span.months(),
          cast == Builtin.TO_YEAR_MONTH ? Duration.ZERO : span.time());
    }
    boolean isToTime =
        isToDuration(cast) || cast == Builtin.TO_DATE || cast == Builtin.TO_DATE_TIME;
    if (isToTime ? !Comparison.isText(value) : TimeArithmetic.isTemporal(value)) {
      throw DynamicException.wrongType(
          "an " + value.type() + " cannot be cast to " + cast.spelling());
    }
    return switch (cast) {
      case TO_INTEGER, TO_DECIMAL -> SchemaNumbers.castToExact(value, cast == Builtin.TO_INTEGER);
      case TO_DOUBLE -> new Atomic.Real(SchemaNumbers.castToDouble(value));
      case TO_BOOLEAN ->
          new Atomic.Bool(
              Comparison.isText(value) ? truth(value.text()) : QueryRun.truth(List.of(value)));
      case TO_DATE, TO_DATE_TIME -> TimeTexts.moment(value.text(), cast == Builtin.TO_DATE);
      default -> TimeTexts.span(value.text(), cast);
    };
  }

  /** The moment that a cast or {@code parse-ietf-date} reads in a text, or null if it fails. */
  public static Atomic.@Nullable Moment tryMoment(Builtin reader, String text) {
    try {
      return reader == Builtin.PARSE_IETF_DATE
          ? TimeTexts.ietf(text)
          : TimeTexts.moment(text, reader == Builtin.TO_DATE);
    } catch (DynamicException none) {
      return null;
    }
  }

  /** The value of a node, in the type of a value that is neither text nor a number. */
  static Atomic like(Atomic other, Atomic untyped) {
    if (other instanceof Atomic.Moment moment) {
      return TimeTexts.moment(untyped.text(), moment.isDate());
    }
    return apply(other instanceof Atomic.TimeSpan span ? span.cast() : Builtin.TO_BOOLEAN, untyped);
  }

  private static boolean isToDuration(Builtin cast) {
    return cast == Builtin.TO_DURATION
        || cast == Builtin.TO_DAY_TIME
        || cast == Builtin.TO_YEAR_MONTH;
  }

  private static boolean truth(String text) {
    return switch (text.trim()) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw DynamicException.cannotCast(text, "a boolean");
    };
  }
}
