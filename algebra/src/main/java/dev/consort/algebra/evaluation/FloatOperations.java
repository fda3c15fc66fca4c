package dev.consort.algebra.evaluation;

import dev.consort.algebra.values.ValueFailure;

/** Functions of floats that fail where PostgreSQL's do, rather than give infinity, NaN or zero. */
final class FloatOperations {
  private FloatOperations() {}

  static double add(double x, double y) {
    return inRange(x + y, x, y, false);
  }

  static double multiply(double x, double y) {
    return inRange(x * y, x, y, x != 0 && y != 0);
  }

  static double divide(double x, double y) {
    ValueFailure.DIVISION_BY_ZERO.when(y == 0 && !Double.isNaN(x));
    return inRange(x / y, x, y, x != 0);
  }

  static double exp(double x) {
    return inRange(StrictMath.exp(x), x, x, true);
  }

  static double power(double x, double y) {
    ValueFailure.ZERO_POWER.when(x == 0 && y < 0);
    ValueFailure.COMPLEX_POWER.when(x < 0 && Math.floor(y) < y);
    return x == 1 || (x == -1 && Double.isInfinite(y))
        ? 1
        : inRange(StrictMath.pow(x, y), x, y, x != 0);
  }

  static double sqrt(double x) {
    ValueFailure.NEGATIVE_ROOT.when(x < 0);
    return Math.sqrt(x);
  }

  /** The argument of a logarithm. */
  static double positive(double x) {
    ValueFailure.LOGARITHM_OF_ZERO.when(x == 0);
    ValueFailure.NEGATIVE_LOGARITHM.when(x < 0);
    return x;
  }

  static double angle(double x) {
    ValueFailure.ANGLE_RANGE.when(Double.isInfinite(x));
    return x;
  }

  static double sine(double x) {
    ValueFailure.ANGLE_RANGE.when(Math.abs(x) > 1);
    return x;
  }

  private static double inRange(double result, double x, double y, boolean cannotBeZero) {
    ValueFailure.FLOAT_RANGE.when(
        (Double.isInfinite(result) || (cannotBeZero && result == 0))
            && Double.isFinite(x)
            && Double.isFinite(y));
    return result + 0.0;
  }
}
