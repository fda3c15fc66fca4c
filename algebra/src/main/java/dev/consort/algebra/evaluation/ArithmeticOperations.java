package dev.consort.algebra.evaluation;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.DecimalDomain;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.LongBinaryOperator;

/** The operators and roundings that several types share, failing where PostgreSQL does. */
final class ArithmeticOperations {
  private ArithmeticOperations() {}

  static <R> Scalar<R> of(CompiledCall<R> call) {
    return switch (call.type().kind()) {
      case INT -> ofInts(call);
      case DECIMAL -> ofDecimals(call);
      case FLOAT -> ofFloats(call);
      case INTERVAL -> ofIntervals(call);
      case NUMERIC -> NumericOperations.of(call);
      default -> throw undefined(call);
    };
  }

  private static <R> Scalar<R> ofInts(CompiledCall<R> call) {
    return switch (call.call().function()) {
      case ADD -> exactly(call, Math::addExact);
      case SUBTRACT -> exactly(call, Math::subtractExact);
      case MULTIPLY -> exactly(call, Math::multiplyExact);
      case DIVIDE -> call.binary((Long x, Long y) -> y == -1 ? negated(x) : x / divisor(y));
      case MODULO -> call.binary((Long x, Long y) -> x % divisor(y));
      case NEGATE -> call.unary(ArithmeticOperations::negated);
      case ABS -> call.unary((Long x) -> x < 0 ? negated(x) : x);
      case SIGN -> call.unary((Long x) -> (long) Long.signum(x));
      default -> throw undefined(call);
    };
  }

  private static <R> Scalar<R> exactly(CompiledCall<R> call, LongBinaryOperator operator) {
    return call.binary(
        (Long x, Long y) -> {
          try {
            return operator.applyAsLong(x, y);
          } catch (ArithmeticException overflow) {
            throw ValueFailure.INT_RANGE.exception();
          }
        });
  }

  private static long negated(long number) {
    ValueFailure.INT_RANGE.when(number == Long.MIN_VALUE);
    return -number;
  }

  private static long divisor(long number) {
    ValueFailure.DIVISION_BY_ZERO.when(number == 0);
    return number;
  }

  private static BigDecimal divisor(BigDecimal number) {
    ValueFailure.DIVISION_BY_ZERO.when(number.signum() == 0);
    return number;
  }

  private static <R> Scalar<R> ofDecimals(CompiledCall<R> call) {
    var result = new DecimalDomain(call.type());
    return switch (call.call().function()) {
      case ADD -> call.binary((BigDecimal x, BigDecimal y) -> result.fit(x.add(y)));
      case SUBTRACT -> call.binary((BigDecimal x, BigDecimal y) -> result.fit(x.subtract(y)));
      case MULTIPLY -> call.binary((BigDecimal x, BigDecimal y) -> result.fit(x.multiply(y)));
      case DIVIDE ->
          call.binary(
              (BigDecimal x, BigDecimal y) -> {
                // The embedded database needs a digit to spare in the divisor.
                ValueFailure.DECIMAL_RANGE.when(y.precision() >= Type.MAX_PRECISION);
                return result.fit(
                    x.divide(divisor(y), result.type().scale(), RoundingMode.HALF_UP));
              });
      case MODULO ->
          call.binary((BigDecimal x, BigDecimal y) -> result.fit(x.remainder(divisor(y))));
      case NEGATE -> call.unary((BigDecimal x) -> result.fit(x.negate()));
      case ABS -> call.unary((BigDecimal x) -> result.fit(x.abs()));
      case SIGN -> call.unary((BigDecimal x) -> result.fit(BigDecimal.valueOf(x.signum())));
      case FLOOR -> rounding(call, result, RoundingMode.FLOOR);
      case CEIL -> rounding(call, result, RoundingMode.CEILING);
      case ROUND -> rounding(call, result, RoundingMode.HALF_UP);
      case TRUNC -> rounding(call, result, RoundingMode.DOWN);
      default -> throw undefined(call);
    };
  }

  private static <R> Scalar<R> rounding(
      CompiledCall<R> call, DecimalDomain result, RoundingMode mode) {
    int places = call.size() > 1 ? call.constant(1, Long.class).intValue() : 0;
    return call.unary((BigDecimal x) -> result.fit(x.setScale(places, mode)));
  }

  /** Adding zero takes the sign off a negative zero. */
  private static <R> Scalar<R> ofFloats(CompiledCall<R> call) {
    return switch (call.call().function()) {
      case ADD -> call.binary(FloatOperations::add);
      case SUBTRACT -> call.binary((Double x, Double y) -> FloatOperations.add(x, -y));
      case MULTIPLY -> call.binary(FloatOperations::multiply);
      case DIVIDE -> call.binary(FloatOperations::divide);
      case NEGATE -> call.unary((Double x) -> 0 - x);
      case ABS -> call.unary((Double x) -> Math.abs(x));
      case SIGN -> call.unary((Double x) -> x.isNaN() ? 0.0 : Math.signum(x) + 0.0);
      case FLOOR -> call.unary((Double x) -> Math.floor(x) + 0.0);
      case CEIL -> call.unary((Double x) -> Math.ceil(x) + 0.0);
      case ROUND -> call.unary((Double x) -> Math.rint(x) + 0.0);
      case TRUNC -> call.unary((Double x) -> (x < 0 ? Math.ceil(x) : Math.floor(x)) + 0.0);
      default -> throw undefined(call);
    };
  }

  private static <R> Scalar<R> ofIntervals(CompiledCall<R> call) {
    return switch (call.call().function()) {
      case ADD -> call.binary(Interval::plus);
      case SUBTRACT -> call.binary((Interval x, Interval y) -> x.plus(y.negated()));
      case MULTIPLY -> call.binary(Interval::times);
      case DIVIDE -> call.binary(Interval::dividedBy);
      case NEGATE -> call.unary(Interval::negated);
      default -> throw undefined(call);
    };
  }

  private static IllegalArgumentException undefined(CompiledCall<?> call) {
    return new IllegalArgumentException("no " + call.call().function() + " for " + call.type());
  }
}
