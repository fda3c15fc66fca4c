package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic, failing where PostgreSQL does. */
final class Numbers {
  private Numbers() {}

  static Object apply(Operands call) {
    return call.result().equals(Type.FLOAT)
        ? (Object) (floating(call) + 0.0)
        : fit(exact(call), call.result());
  }

  /** A number rounded to an {@code int} or a decimal, which must hold it. */
  static Object fit(BigDecimal number, Type type) {
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    if (type.isDecimal()) {
      ValueFailure.when(
          rounded.precision() > type.precision(),
          dev.consort.algebra.values.ValueFailure.DECIMAL_RANGE.message());
      return rounded;
    }
    try {
      return rounded.longValueExact();
    } catch (ArithmeticException tooLarge) {
      throw new ValueFailure(dev.consort.algebra.values.ValueFailure.INT_RANGE.message());
    }
  }

  private static BigDecimal exact(Operands call) {
    BigDecimal left = call.exact(0);
    BigDecimal right = call.size() > 1 ? call.exact(1) : BigDecimal.ZERO;
    return switch (call.function()) {
      case COMPARE -> BigDecimal.valueOf(left.compareTo(right));
      case ADD -> left.add(right);
      case SUBTRACT -> left.subtract(right);
      case MULTIPLY -> left.multiply(right);
      case DIVIDE -> quotient(left, divisor(right), call);
      case MODULO -> left.remainder(divisor(right));
      case NEGATE -> left.negate();
      case ABS -> left.abs();
      case SIGN -> BigDecimal.valueOf(left.signum());
      case FLOOR -> left.setScale(0, RoundingMode.FLOOR);
      case CEIL -> left.setScale(0, RoundingMode.CEILING);
      case ROUND -> left.setScale(right.intValue(), RoundingMode.HALF_UP);
      case TRUNC -> left.setScale(right.intValue(), RoundingMode.DOWN);
      default -> throw call.unknown();
    };
  }

  private static BigDecimal divisor(BigDecimal number) {
    ValueFailure.when(
        number.signum() == 0, dev.consort.algebra.values.ValueFailure.DIVISION_BY_ZERO.message());
    return number;
  }

  /** A quotient without places is truncated. Other engines need a digit to spare in the divisor. */
  private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor, Operands call) {
    int places = call.result().scale();
    ValueFailure.when(
        places > 0 && divisor.precision() >= Type.MAX_PRECISION,
        dev.consort.algebra.values.ValueFailure.DECIMAL_RANGE.message());
    return dividend.divide(divisor, places, places == 0 ? RoundingMode.DOWN : RoundingMode.HALF_UP);
  }

  private static double floating(Operands call) {
    double x = call.floating(0);
    double y = call.size() > 1 ? call.floating(1) : 1;
    boolean finite = Double.isFinite(x) && Double.isFinite(y);
    check(call.function(), x, y);
    return switch (call.function()) {
      case ADD -> inRange(x + y, finite, false);
      case SUBTRACT -> inRange(x - y, finite, false);
      case MULTIPLY -> inRange(x * y, finite, x != 0 && y != 0);
      case DIVIDE -> inRange(x / y, finite, x != 0);
      case EXP -> inRange(StrictMath.exp(x), finite, true);
      case POWER ->
          x == 1 || (x == -1 && Double.isInfinite(y))
              ? 1
              : inRange(StrictMath.pow(x, y), finite, x != 0);
      case NEGATE -> -x;
      case ABS -> Math.abs(x);
      case SIGN -> Double.isNaN(x) ? 0 : Math.signum(x);
      case FLOOR -> Math.floor(x);
      case CEIL -> Math.ceil(x);
      case ROUND -> Math.rint(x);
      case TRUNC -> x < 0 ? Math.ceil(x) : Math.floor(x);
      case SQRT -> Math.sqrt(x);
      // Strict, so that a row is computed alike by the executor that adds it and one that removes
      // it.
      case CBRT -> StrictMath.cbrt(x);
      case LN -> StrictMath.log(x);
      case LOG10 -> StrictMath.log10(x);
      case SIN -> StrictMath.sin(x);
      case COS -> StrictMath.cos(x);
      case TAN -> StrictMath.tan(x);
      case ASIN -> StrictMath.asin(x);
      case ACOS -> StrictMath.acos(x);
      case ATAN -> StrictMath.atan(x);
      case ATAN2 -> StrictMath.atan2(x, y);
      default -> throw call.unknown();
    };
  }

  private static void check(Function function, double x, double y) {
    switch (function) {
      case DIVIDE ->
          ValueFailure.when(
              y == 0 && !Double.isNaN(x),
              dev.consort.algebra.values.ValueFailure.DIVISION_BY_ZERO.message());
      case POWER -> {
        ValueFailure.when(
            x == 0 && y < 0, dev.consort.algebra.values.ValueFailure.ZERO_POWER.message());
        ValueFailure.when(
            x < 0 && Math.floor(y) < y,
            dev.consort.algebra.values.ValueFailure.COMPLEX_POWER.message());
      }
      case SQRT ->
          ValueFailure.when(x < 0, dev.consort.algebra.values.ValueFailure.NEGATIVE_ROOT.message());
      case LN, LOG10 -> {
        ValueFailure.when(
            x == 0, dev.consort.algebra.values.ValueFailure.LOGARITHM_OF_ZERO.message());
        ValueFailure.when(
            x < 0, dev.consort.algebra.values.ValueFailure.NEGATIVE_LOGARITHM.message());
      }
      case SIN, COS, TAN ->
          ValueFailure.when(
              Double.isInfinite(x), dev.consort.algebra.values.ValueFailure.ANGLE_RANGE.message());
      case ASIN, ACOS ->
          ValueFailure.when(
              Math.abs(x) > 1, dev.consort.algebra.values.ValueFailure.ANGLE_RANGE.message());
      default -> {}
    }
  }

  private static double inRange(double result, boolean ofFinite, boolean cannotBeZero) {
    ValueFailure.when(
        ofFinite && (Double.isInfinite(result) || (cannotBeZero && result == 0)),
        dev.consort.algebra.values.ValueFailure.FLOAT_RANGE.message());
    return result;
  }
}
