package dev.consort.algebra;

import java.io.Serializable;
import java.util.Locale;

/**
 * The type of a column or an expression. Its {@link dev.consort.algebra.values.Domain} reads,
 * prints and compares its values. In Java they are {@code String}, {@code Long}, {@code Double},
 * {@code BigDecimal}, {@code Boolean}, {@code LocalDate} and {@code LocalDateTime}.
 *
 * @param precision the digits of a decimal, and 0 for other kinds
 * @param scale the digits after a decimal's point, and 0 for other kinds
 */
public record Type(Kind kind, int precision, int scale) implements Serializable {
  public static final int MAX_PRECISION = 38;

  public static final Type TEXT = new Type(Kind.TEXT, 0, 0);
  public static final Type INT = new Type(Kind.INT, 0, 0);
  public static final Type FLOAT = new Type(Kind.FLOAT, 0, 0);
  public static final Type BOOL = new Type(Kind.BOOL, 0, 0);
  public static final Type DATE = new Type(Kind.DATE, 0, 0);
  public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0);

  /**
   * A span of months, days and microseconds. Only expressions and hidden nodes have this type. Its
   * values are {@code values.Interval}, and a constant is a call of {@link Function#INTERVAL}.
   */
  public static final Type INTERVAL = new Type(Kind.INTERVAL, 0, 0);

  /** A type without its parameters. */
  public enum Kind {
    TEXT,
    INT,
    FLOAT,
    DECIMAL,
    BOOL,
    DATE,
    TIMESTAMP,
    INTERVAL
  }

  public Type {
    boolean valid =
        kind == Kind.DECIMAL
            ? precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
            : precision == 0 && scale == 0;
    if (!valid) {
      throw new IllegalArgumentException(
          "no such type: " + kind + "(" + precision + "," + scale + ")");
    }
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale);
  }

  /** Reads what {@link #toString} gives. */
  public static Type parse(String written) {
    String[] parts = written.toUpperCase(Locale.ROOT).split("[(,)]", -1);
    return parts.length > 1
        ? decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]))
        : new Type(Kind.valueOf(parts[0]), 0, 0);
  }

  public boolean isNumber() {
    return kind == Kind.INT || kind == Kind.FLOAT || kind == Kind.DECIMAL;
  }

  public boolean isDecimal() {
    return kind == Kind.DECIMAL;
  }

  /** The type as a declaration spells it. */
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.DECIMAL ? name + "(" + precision + "," + scale + ")" : name;
  }
}
