package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import java.math.BigDecimal;

/** Casts between numbers, in spellings that the engines share. */
final class NumberCasts {
  private NumberCasts() {}

  static String toFloat(String value) {
    return "CAST(" + value + " AS DOUBLE PRECISION)";
  }

  /** A number as an {@code int} or a {@code decimal} that holds it without rounding. */
  static String toExact(String value, Type type) {
    String name =
        type.equals(Type.INT) ? "BIGINT" : "DECIMAL(" + type.precision() + "," + type.scale() + ")";
    return "CAST(" + value + " AS " + name + ")";
  }

  /** The decimal that an integer is the digits of. */
  static String withPoint(String digits, Type type) {
    String unit = "'" + BigDecimal.ONE.movePointLeft(type.scale()).toPlainString() + "'";
    return toExact(toExact(digits, widest(0)) + " * " + toExact(unit, widest(type.scale())), type);
  }

  static Type widest(int scale) {
    return Type.decimal(Type.MAX_PRECISION, scale);
  }

  static String powerOfTen(int exponent) {
    return "1" + "0".repeat(exponent);
  }
}
