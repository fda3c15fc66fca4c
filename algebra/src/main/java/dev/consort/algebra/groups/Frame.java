package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;

/** The rows of its partition that a window call sees from the current row. */
public record Frame(Mode mode, Bound start, Bound end) {
  /** What SQL means when no frame is written: from the first row to the last peer. */
  public static final Frame DEFAULT = new Frame(Mode.RANGE, Bound.FIRST, Bound.CURRENT);

  /** What a bound counts: rows, a distance in the one sort key, or groups of peers. */
  public enum Mode {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies, from first to last. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** What an offset measures. Intervals are for ranges over dates and timestamps. */
  public enum Unit {
    NUMBER,
    MONTHS,
    MICROSECONDS
  }

  /**
   * One end of a frame.
   *
   * @param offset a plain decimal number, or the empty text where the side has no offset
   */
  public record Bound(Side side, String offset, Unit unit) {
    public static final Bound FIRST = new Bound(Side.UNBOUNDED_PRECEDING, "", Unit.NUMBER);
    public static final Bound CURRENT = new Bound(Side.CURRENT_ROW, "", Unit.NUMBER);
    public static final Bound LAST = new Bound(Side.UNBOUNDED_FOLLOWING, "", Unit.NUMBER);

    public static Bound preceding(BigDecimal offset, Unit unit) {
      return new Bound(Side.PRECEDING, text(offset), unit);
    }

    public static Bound following(BigDecimal offset, Unit unit) {
      return new Bound(Side.FOLLOWING, text(offset), unit);
    }

    public boolean hasOffset() {
      return !offset.isEmpty();
    }

    private static String text(BigDecimal offset) {
      if (offset.signum() < 0) {
        throw Calls.invalid("a frame's offset cannot be negative");
      }
      return offset.stripTrailingZeros().toPlainString();
    }
  }

  public Frame {
    if (start.side().compareTo(end.side()) > 0
        || start.equals(Bound.LAST)
        || end.equals(Bound.FIRST)) {
      throw Calls.invalid("a frame cannot start after its end");
    }
  }

  /** Checks that the bounds make sense under sort keys of these types. */
  void check(List<Type> order) {
    if (mode == Mode.GROUPS && order.isEmpty()) {
      throw Calls.invalid("a GROUPS frame needs an ORDER BY");
    }
    for (Bound bound : List.of(start, end)) {
      if (!bound.hasOffset()) {
        continue;
      }
      if (mode == Mode.RANGE && order.size() != 1) {
        throw Calls.invalid("a RANGE frame with an offset needs exactly one ORDER BY column");
      }
      Type measured = mode == Mode.RANGE ? order.get(0) : Type.INT;
      boolean whole = !bound.offset().contains(".");
      boolean fits =
          switch (measured.kind()) {
            case INT -> bound.unit() == Unit.NUMBER && whole;
            case FLOAT, DECIMAL -> bound.unit() == Unit.NUMBER;
            case DATE, TIMESTAMP -> bound.unit() != Unit.NUMBER && whole;
            case INTERVAL, REAL, NUMERIC, TIME ->
                throw Calls.unsupported("a RANGE frame with an offset over " + measured);
            case TEXT, BOOL, TIMESTAMPTZ, UUID, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> false;
          };
      if (!fits) {
        throw Calls.invalid("this frame's offset is not a distance between values of " + measured);
      }
    }
  }
}
