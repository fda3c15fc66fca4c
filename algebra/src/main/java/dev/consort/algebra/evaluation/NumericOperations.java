package dev.consort.algebra.evaluation;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.NumericDomain;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on {@code numeric}, whose results have the scales that PostgreSQL gives them. */
final class NumericOperations {
  private static final int QUOTIENT_DIGITS = 16;

  /** PostgreSQL counts digits in groups of so many. */
  private static final int GROUP = 4;

  private static final int HALF = Type.MAX_PRECISION / 2;

  private NumericOperations() {}

  static <R> Scalar<R> of(CompiledCall<R> call) {
    return switch (call.call().function()) {
      case ADD -> call.binary((BigDecimal x, BigDecimal y) -> NumericDomain.fit(x.add(y)));
      case SUBTRACT ->
          call.binary((BigDecimal x, BigDecimal y) -> NumericDomain.fit(x.subtract(y)));
      case MULTIPLY ->
          call.binary((BigDecimal x, BigDecimal y) -> NumericDomain.fit(x.multiply(y)));
      case DIVIDE -> call.binary(NumericOperations::quotient);
      case MODULO -> call.binary(NumericOperations::remainder);
      case NEGATE -> call.unary((BigDecimal x) -> x.negate());
      case ABS -> call.unary((BigDecimal x) -> x.abs());
      case SIGN -> call.unary((BigDecimal x) -> BigDecimal.valueOf(x.signum()));
      case FLOOR -> rounding(call, RoundingMode.FLOOR);
      case CEIL -> rounding(call, RoundingMode.CEILING);
      case ROUND -> rounding(call, RoundingMode.HALF_UP);
      default -> rounding(call, RoundingMode.DOWN);
    };
  }

  /**
   * It has at least 16 significant digits, by an estimate from the leading groups of both sides.
   */
  private static BigDecimal quotient(BigDecimal x, BigDecimal y) {
    ValueFailure.DIVISION_BY_ZERO.when(y.signum() == 0);
    int weight = weight(x) - weight(y) - (leadingGroup(x) <= leadingGroup(y) ? 1 : 0);
    int scale = Math.max(QUOTIENT_DIGITS - weight * GROUP, Math.max(x.scale(), y.scale()));
    return NumericDomain.fit(x.divide(y, scale, RoundingMode.HALF_UP));
  }

  private static int weight(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, GROUP);
  }

  private static int leadingGroup(BigDecimal number) {
    return number.abs().movePointLeft(weight(number) * GROUP).intValue();
  }

  private static BigDecimal remainder(BigDecimal x, BigDecimal y) {
    ValueFailure.DIVISION_BY_ZERO.when(y.signum() == 0);
    return NumericDomain.fit(x.remainder(y).setScale(Math.max(x.scale(), y.scale())));
  }

  private static <R> Scalar<R> rounding(CompiledCall<R> call, RoundingMode mode) {
    int places = call.size() > 1 ? call.constant(1, Long.class).intValue() : 0;
    return call.unary((BigDecimal x) -> NumericDomain.fit(x.setScale(places, mode)));
  }

  /** See {@link Function#NUMERIC_PART}. */
  static Object part(BigDecimal number, long part) {
    BigDecimal fraction = fractionOf(number).movePointRight(HALF);
    return switch ((int) part) {
      case 0 -> number.setScale(0, RoundingMode.DOWN);
      case 1 -> fraction.setScale(0, RoundingMode.DOWN);
      case 2 -> fractionOf(fraction).movePointRight(HALF).setScale(0);
      default -> (Object) (long) number.scale();
    };
  }

  /** {@link BigDecimal#remainder} gives the same, by a long division. */
  private static BigDecimal fractionOf(BigDecimal number) {
    return number.subtract(number.setScale(0, RoundingMode.DOWN));
  }

  static <R> Scalar<R> ofParts(CompiledCall<R> call) {
    Scalar<R>[] parts = call.all();
    return row ->
        parts[0].of(row) instanceof BigDecimal whole
                && parts[1].of(row) instanceof BigDecimal high
                && parts[2].of(row) instanceof BigDecimal low
                && parts[3].of(row) instanceof Long scale
            ? NumericDomain.fit(
                whole
                    .add(high.movePointLeft(HALF))
                    .add(low.movePointLeft(2 * HALF))
                    .setScale(scale.intValue(), RoundingMode.HALF_UP))
            : null;
  }
}
