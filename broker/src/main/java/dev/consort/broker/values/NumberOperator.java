package dev.consort.broker.values;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The arithmetic operators: exact on integers and decimals, and IEEE once a double is involved. */
public enum NumberOperator {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("div"),
  DIVIDE_WHOLE("idiv"),
  MODULO("mod");

  private static final int DIVISION_PLACES = 18;

  private final String symbol;

  NumberOperator(String symbol) {
    this.symbol = symbol;
  }

  public Atomic apply(Atomic first, Atomic second) {
    if (TimeArithmetic.isTemporal(first) || TimeArithmetic.isTemporal(second)) {
      return TimeArithmetic.apply(this, first, second);
    }
    Atomic.Numeric left = SchemaNumbers.operand(first, this);
    Atomic.Numeric right = SchemaNumbers.operand(second, this);
    return left instanceof Atomic.Exact a && right instanceof Atomic.Exact b
        ? exactly(a.value(), b.value(), a.integer() && b.integer())
        : approximately(left.toDouble(), right.toDouble());
  }

  private Atomic.Numeric exactly(BigDecimal a, BigDecimal b, boolean integers) {
    return switch (this) {
      case ADD -> SchemaNumbers.exact(a.add(b), integers);
      case SUBTRACT -> SchemaNumbers.exact(a.subtract(b), integers);
      case MULTIPLY -> SchemaNumbers.exact(a.multiply(b), integers);
      case DIVIDE -> SchemaNumbers.exact(quotient(a, divisor(b), integers), false);
      case DIVIDE_WHOLE -> SchemaNumbers.exact(a.divide(divisor(b), 0, RoundingMode.DOWN), true);
      case MODULO -> SchemaNumbers.exact(a.remainder(divisor(b)), integers);
    };
  }

  /** The standard leaves the precision open. This is Saxon's, so that both engines agree. */
  private static BigDecimal quotient(BigDecimal a, BigDecimal b, boolean integers) {
    boolean strip = integers && !(isSmallNatural(a) && isSmallNatural(b));
    int extra =
        strip
            ? a.stripTrailingZeros().scale() - b.stripTrailingZeros().scale()
            : a.scale() - b.scale();
    return a.divide(b, DIVISION_PLACES + Math.max(0, extra), RoundingMode.HALF_DOWN);
  }

  private static boolean isSmallNatural(BigDecimal integer) {
    return integer.signum() >= 0 && integer.toBigInteger().bitLength() < Integer.SIZE;
  }

  private Atomic.Numeric approximately(double a, double b) {
    return switch (this) {
      case ADD -> new Atomic.Real(a + b);
      case SUBTRACT -> new Atomic.Real(a - b);
      case MULTIPLY -> new Atomic.Real(a * b);
      case DIVIDE -> new Atomic.Real(a / b);
      case MODULO -> new Atomic.Real(a % b);
      case DIVIDE_WHOLE -> {
        if (b == 0) {
          throw divisionByZero();
        }
        if (!Double.isFinite(a / b)) {
          throw new DynamicException("FOAR0002", "idiv has no whole result");
        }
        yield SchemaNumbers.castToExact(new Atomic.Real(a / b), true);
      }
    };
  }

  private static BigDecimal divisor(BigDecimal value) {
    if (value.signum() == 0) {
      throw divisionByZero();
    }
    return value;
  }

  private static DynamicException divisionByZero() {
    return new DynamicException("FOAR0001", "division by zero");
  }

  @Override
  public String toString() {
    return symbol;
  }
}
