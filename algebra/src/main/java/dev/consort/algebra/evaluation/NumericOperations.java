package dev.consort.algebra.evaluation;

import dev.consort.algebra.DecimalFormula;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.DecimalDomain;
import dev.consort.algebra.values.NumericDomain;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Arithmetic on {@code numeric}, whose results have the scales that PostgreSQL gives them. */
final class NumericOperations {
  private static final int QUOTIENT_DIGITS = 16;
  private static final int MOST_QUOTIENT_PLACES = 1000;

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
      case DIVIDE -> call.binary((BigDecimal x, BigDecimal y) -> NumericDomain.fit(quotient(x, y)));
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
    return x.divide(y, Math.min(scale, MOST_QUOTIENT_PLACES), RoundingMode.HALF_UP);
  }

  /** See {@link Function#FORMULA}. */
  static <R> Scalar<R> ofFormula(CompiledCall<R> call) {
    Scalar<R> whole =
        DecimalFormula.fold(
            call.call(),
            call::argument,
            (operator, left, right) -> step(call, operator, left, right));
    var result = new DecimalDomain(call.type());
    return row ->
        whole.of(row) instanceof BigDecimal exact
            ? result.fit(roundedToOdd(exact, call.type().scale()))
            : null;
  }

  private static <R> Scalar<R> step(
      CompiledCall<R> formula, Function operator, Scalar<R> left, Scalar<R> right) {
    CompiledCall.Binary<BigDecimal, BigDecimal> operation =
        switch (operator) {
          case ADD -> BigDecimal::add;
          case SUBTRACT -> BigDecimal::subtract;
          case MULTIPLY -> BigDecimal::multiply;
          default -> NumericOperations::quotient;
        };
    return new CompiledCall<>(formula.call(), List.of(left, right)).binary(operation);
  }

  private static BigDecimal roundedToOdd(BigDecimal number, int places) {
    BigDecimal below = number.setScale(places, RoundingMode.FLOOR);
    return below.unscaledValue().testBit(0) ? below : number.setScale(places, RoundingMode.CEILING);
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
