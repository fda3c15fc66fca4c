package dev.consort.project.provenance;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Measure} as expressions and aggregates. An infinite count is null. */
record MeasureArithmetic(Measure measure, Type type) {

  /** In place of the logarithm of 0: enough to make any product 0. */
  private static final double LEAST_LOGARITHM = -1e9;

  /** Exact, unless a weight is a float or the measure multiplies fractions. */
  static MeasureArithmetic of(Weights weights) {
    List<Type> types = weights.types();
    boolean isFloat = weights.measure == Measure.CONFIDENCE || types.contains(Type.FLOAT);
    int scale = types.stream().mapToInt(Type::scale).max().orElse(0);
    return new MeasureArithmetic(
        weights.measure, isFloat ? Type.FLOAT : Type.decimal(Type.MAX_PRECISION, scale));
  }

  Expr number(long value) {
    return type.equals(Type.FLOAT)
        ? real((double) value)
        : new Expr.Literal(BigDecimal.valueOf(value).setScale(type.scale()), type);
  }

  Expr one() {
    return number(measure.one().equals(Amount.ONE) ? 1 : 0);
  }

  Expr typed(Expr value) {
    return Functions.cast(value, type);
  }

  Expr times(List<Expr> factors) {
    return SemiringEvaluation.fold(factors, one(), this::times);
  }

  /** The aggregate that adds derivations. */
  String plus() {
    return switch (measure) {
      case COUNT -> "sum";
      case COST, CLEARANCE -> "min";
      case CONFIDENCE -> "max";
    };
  }

  /** Whether a value gains nothing from another. Not for counts. */
  Expr absorbs(Expr value, Expr other) {
    return Expr.test(
        measure == Measure.CONFIDENCE ? Function.GREATER_OR_EQUAL : Function.LESS_OR_EQUAL,
        value,
        other);
  }

  /**
   * The aggregate that multiplies a group, from each {@link #factor} to the {@link #product}. Not
   * for counts, which logarithms would round.
   */
  String timesAll() {
    return measure == Measure.CLEARANCE ? "max" : "sum";
  }

  Expr factor(Expr value) {
    if (measure != Measure.CONFIDENCE) {
      return value;
    }
    Expr number = Functions.cast(value, Type.FLOAT);
    Expr isZero = Expr.test(Function.EQUAL, number, real(0));
    return new Expr.Call(
        Function.CASE,
        List.of(isZero, real(LEAST_LOGARITHM), Functions.call("ln", number).attempted()),
        Type.FLOAT);
  }

  Expr product(Expr aggregate) {
    return measure == Measure.CONFIDENCE
        ? orZero(Functions.call("exp", aggregate))
        : typed(aggregate);
  }

  Amount amount(@Nullable Object value) {
    return value instanceof Double number
        ? new Amount(BigDecimal.valueOf(number)).rounded()
        : new Amount((BigDecimal) value);
  }

  private Expr times(Expr left, Expr right) {
    return switch (measure) {
      case COUNT -> typed(Functions.call("*", left, right));
      case COST -> typed(Functions.call("+", left, right));
      case CONFIDENCE -> orZero(Functions.call("*", left, right));
      case CLEARANCE -> new Expr.Call(Function.GREATEST, List.of(left, right), type);
    };
  }

  /** A float too small to tell from zero is a failure on PostgreSQL. */
  private static Expr orZero(Expr value) {
    return new Expr.Call(Function.COALESCE, List.of(value.attempted(), real(0)), Type.FLOAT);
  }

  private static Expr real(double value) {
    return new Expr.Literal(value, Type.FLOAT);
  }
}
