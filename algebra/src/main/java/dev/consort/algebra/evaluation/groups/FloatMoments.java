package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.values.ValueFailure;
import org.jspecify.annotations.Nullable;

/**
 * A sum, a mean or a statistic of floats, from sums of squared deviations. They are updated from a
 * running mean, so a constant has a variance of exactly 0. Where finite values overflow, it fails.
 */
final class FloatMoments implements Accumulator.Combinable {
  /** Outside these, a product of two sums of squares could leave the range of floats. */
  private static final double TINY = 1e-150;

  private static final double HUGE = 1e150;

  /** What is known of one argument. Its squares are NaN once a value is not finite. */
  private static final class Spread {
    private double sum;
    private double mean;
    private double squares;

    /** Adds a part whose rows are this share of all, and gives the distance between the means. */
    double add(double partSum, double partMean, double partSquares, long before, double share) {
      double distance = before == 0 ? 0 : partMean - mean;
      sum += partSum;
      mean = before == 0 ? partMean : mean + distance * share;
      squares += partSquares + distance * (distance * share) * (double) before;
      return distance;
    }

    boolean isFinite() {
      return Double.isFinite(sum) && Double.isFinite(squares);
    }
  }

  private final AggregateFunction function;
  private final CountedRows counted;
  private final boolean isOfPairs;
  private final Spread y = new Spread();
  private final Spread x = new Spread();
  private long count;
  private double products;
  private boolean allFinite = true;

  FloatMoments(AggregateCall call, CountedRows counted) {
    this.function = call.function();
    this.counted = counted;
    this.isOfPairs = call.arguments().size() == 2;
  }

  /** A variance or a standard deviation, from the sum of squared deviations and their number. */
  static @Nullable Double spread(AggregateFunction function, double squares, long count) {
    boolean isOfSample =
        function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
    boolean isVariance =
        function == AggregateFunction.VAR_SAMP || function == AggregateFunction.VAR_POP;
    Double variance = quotient(squares, (double) (isOfSample ? count - 1 : count));
    return variance == null || isVariance ? variance : (Double) Math.sqrt(variance);
  }

  @Override
  public void add(@Nullable Object[] row, long weight) {
    if (!counted.include(row)) {
      return;
    }
    double first = ((Number) counted.argument(row, 0)).doubleValue();
    double second = isOfPairs ? ((Number) counted.argument(row, 1)).doubleValue() : 0;
    boolean finite = Double.isFinite(first) && Double.isFinite(second);
    double share = (double) weight / (double) (count + weight);
    double rise =
        y.add(
            first * (double) weight, first, Double.isFinite(first) ? 0 : Double.NaN, count, share);
    if (isOfPairs) {
      double run =
          x.add(
              second * (double) weight,
              second,
              Double.isFinite(second) ? 0 : Double.NaN,
              count,
              share);
      products += finite ? rise * (run * share) * (double) count : Double.NaN;
    }
    count += weight;
    allFinite &= finite;
  }

  @Override
  public void absorb(Combinable other) {
    var part = (FloatMoments) other;
    if (part.count > 0) {
      double share = (double) part.count / (double) (count + part.count);
      double rise = y.add(part.y.sum, part.y.mean, part.y.squares, count, share);
      double run = x.add(part.x.sum, part.x.mean, part.x.squares, count, share);
      products += part.products + rise * (run * share) * (double) count;
      count += part.count;
      allFinite &= part.allFinite;
    }
  }

  @Override
  public @Nullable Object result() {
    if (count == 0) {
      return null;
    }
    Double result =
        switch (function) {
          case SUM -> y.sum;
          case AVG, REGR_AVGY -> y.sum / (double) count;
          case REGR_AVGX -> x.sum / (double) count;
          default -> {
            ValueFailure.FLOAT_RANGE.when(allFinite && !(x.isFinite() && y.isFinite()));
            yield isOfPairs ? ofPairs() : spread(function, y.squares, count);
          }
        };
    if (result == null) {
      return null;
    }
    ValueFailure.FLOAT_RANGE.when(allFinite && !Double.isFinite(result));
    return result + 0.0;
  }

  private @Nullable Double ofPairs() {
    double rows = (double) count;
    boolean isExtreme =
        Math.min(x.squares, y.squares) < TINY || Math.max(x.squares, y.squares) > HUGE;
    double byRoots = products / Math.sqrt(x.squares) / Math.sqrt(y.squares);
    return switch (function) {
      case REGR_SXX -> x.squares;
      case REGR_SYY -> y.squares;
      case REGR_SXY -> products;
      case COVAR_POP -> products / rows;
      case COVAR_SAMP -> quotient(products, rows - 1);
      case REGR_SLOPE -> quotient(products, x.squares);
      case REGR_INTERCEPT ->
          unless(x.squares == 0, y.sum / rows - products / x.squares * (x.sum / rows));
      case CORR ->
          unless(
              x.squares == 0 || y.squares == 0,
              isExtreme ? byRoots : products / Math.sqrt(x.squares * y.squares));
      case REGR_R2 -> {
        double explained =
            isExtreme ? byRoots * byRoots : products * products / (x.squares * y.squares);
        yield unless(x.squares == 0, y.squares == 0 ? 1 : explained);
      }
      default -> throw new IllegalArgumentException("not a statistic of pairs: " + function);
    };
  }

  private static @Nullable Double quotient(double dividend, double divisor) {
    return unless(divisor == 0, dividend / divisor);
  }

  private static @Nullable Double unless(boolean isUndefined, double value) {
    return isUndefined ? null : value;
  }
}
