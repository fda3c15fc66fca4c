package dev.consort.project.provenance.semirings;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A number that is not negative, or infinity.
 *
 * @param number absent for infinity
 */
public record Amount(@Nullable BigDecimal number) implements Comparable<Amount> {
  public static final Amount ZERO = new Amount(BigDecimal.ZERO);
  public static final Amount ONE = new Amount(BigDecimal.ONE);
  public static final Amount INFINITE = new Amount(null);

  /** The digits of a float that arithmetic on a few of them leaves undisturbed. */
  private static final MathContext FLOAT_DIGITS = new MathContext(14);

  /** Equal numbers are equal amounts, however many zeros they end in. */
  public Amount {
    if (number != null && number.scale() != 0) {
      number = number.stripTrailingZeros();
      number = number.setScale(Math.max(0, number.scale()));
    }
  }

  public static Amount of(long whole) {
    return new Amount(BigDecimal.valueOf(whole));
  }

  /** Without the last digits, in which floats depend on the order of the arithmetic. */
  public Amount rounded() {
    return number == null ? this : new Amount(number.round(FLOAT_DIGITS));
  }

  /** The number, or the text {@code infinite}. */
  public Object printable() {
    return number == null ? "infinite" : number;
  }

  @Override
  public int compareTo(Amount other) {
    return number == null || other.number == null
        ? Boolean.compare(number == null, other.number == null)
        : number.compareTo(other.number);
  }

  @Override
  public String toString() {
    return number == null ? "infinite" : number.toPlainString();
  }

  Amount combine(Amount other, BinaryOperator<BigDecimal> finite) {
    return number == null || other.number == null
        ? INFINITE
        : new Amount(finite.apply(number, other.number));
  }
}
