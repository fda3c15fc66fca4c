package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.util.List;

/**
 * An exact sum over a group's rows, which a change moves by addition alone.
 *
 * @param columns what it sums, or for a count, what must not be null
 * @param filter as in {@link AggregateCall}
 */
public record Total(Kind kind, List<Integer> columns, int filter, Type type) {
  /** The rows of the group. */
  public static final Total ROWS =
      new Total(Kind.COUNT, List.of(), AggregateCall.UNFILTERED, Type.INT);

  /** The base in which a sum of squares is split, as it can pass 38 digits. */
  public static final long BASE = 1L << 32;

  /** The most digits that are sure to fit 64 bits. */
  private static final int LONG_DIGITS = 18;

  /** The squares of a million million such numbers need no split. */
  private static final int SMALL_DIGITS = 13;

  /** What each row adds. For the squares, {@code u} is the value without its decimal point. */
  public enum Kind {
    COUNT,
    TRUTHS,
    SUM,
    /** {@code u * u}. */
    SQUARES,
    /** {@code u * (u / BASE)}. */
    SQUARES_HIGH,
    /** {@code u * (u % BASE)}. */
    SQUARES_LOW
  }

  /** This kind of total over the same values as a call. */
  public static Total of(Kind kind, AggregateCall call, List<Type> input) {
    Type type =
        switch (kind) {
          case COUNT, TRUTHS -> Type.INT;
          case SUM -> Type.decimal(Type.MAX_PRECISION, input.get(call.arguments().get(0)).scale());
          case SQUARES, SQUARES_HIGH, SQUARES_LOW -> Type.decimal(Type.MAX_PRECISION, 0);
        };
    return new Total(kind, call.arguments(), call.filter(), type);
  }

  /** The totals from which a call's result follows, or none if no totals give it. */
  public static List<Total> behind(AggregateCall call, List<Type> input) {
    return kindsBehind(call, input).stream().map(kind -> of(kind, call, input)).toList();
  }

  private static List<Kind> kindsBehind(AggregateCall call, List<Type> input) {
    Type argument = call.arguments().isEmpty() ? Type.INT : input.get(call.arguments().get(0));
    boolean exact = !argument.equals(Type.FLOAT);
    if (call.function().isSpread()) {
      if (!exact || call.distinct() || argument.precision() > LONG_DIGITS) {
        return List.of();
      }
      return argument.isDecimal() && argument.precision() <= SMALL_DIGITS
          ? List.of(Kind.COUNT, Kind.SUM, Kind.SQUARES)
          : List.of(Kind.COUNT, Kind.SUM, Kind.SQUARES_HIGH, Kind.SQUARES_LOW);
    }
    return switch (call.function()) {
      case COUNT, REGR_COUNT -> List.of(Kind.COUNT);
      case SUM, AVG -> exact ? List.of(Kind.COUNT, Kind.SUM) : List.of();
      case BOOL_AND, BOOL_OR -> List.of(Kind.COUNT, Kind.TRUTHS);
      default -> List.of();
    };
  }
}
