package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.values.DecimalDomain;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a call's result follows from the totals {@link Total#behind} it. */
final class TotalResult {
  private final AggregateCall call;

  /** Where those totals stand among all that are kept. The first is the count of values. */
  private final int[] places;

  TotalResult(AggregateCall call, List<Type> input, List<Total> kept) {
    this.call = call;
    this.places = Total.behind(call, input).stream().mapToInt(kept::indexOf).toArray();
  }

  /** Makes accumulators that keep the totals of this call alone. */
  static Supplier<Accumulator.Combinable> accumulators(AggregateCall call, List<Type> input) {
    List<Total> behind = Total.behind(call, input);
    var result = new TotalResult(call, input, behind);
    Supplier<RunningTotal[]> totals = RunningTotal.of(behind);
    return () -> new OwnTotals(result, totals.get());
  }

  @Nullable Object of(RunningTotal[] totals) {
    long count = totals[places[0]].count();
    if (places.length == 1) {
      return count;
    } else if (count <= 0) {
      return null;
    }
    RunningTotal sum = totals[places[1]];
    return switch (call.function()) {
      case SUM -> sum.decimal();
      case BOOL_AND -> sum.count() == count;
      case BOOL_OR -> sum.count() > 0;
      case AVG ->
          new DecimalDomain(call.type())
              .fit(
                  sum.decimal()
                      .divide(
                          BigDecimal.valueOf(count), call.type().scale(), RoundingMode.HALF_UP));
      default -> FloatMoments.spread(call.function(), deviations(totals, count), count);
    };
  }

  /**
   * The sum of squared deviations, rounded where the databases round it. With m the mean rounded to
   * an integer and r = sum - n * m, it is {@code (squares - m * (sum + r)) - r * r / n}.
   */
  private double deviations(RunningTotal[] totals, long count) {
    BigDecimal withPoint = totals[places[1]].decimal();
    BigDecimal sum = withPoint.movePointRight(withPoint.scale());
    BigDecimal squares = totals[places[2]].decimal();
    if (places.length > 3) {
      squares = squares.multiply(BigDecimal.valueOf(Total.BASE)).add(totals[places[3]].decimal());
    }
    BigDecimal mean = sum.divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP);
    BigDecimal rest = sum.subtract(mean.multiply(BigDecimal.valueOf(count)));
    double bracket = squares.subtract(mean.multiply(sum.add(rest))).doubleValue();
    return (bracket - rest.doubleValue() * rest.doubleValue() / (double) count)
        / BigDecimal.TEN.pow(2 * withPoint.scale()).doubleValue();
  }

  private static final class OwnTotals implements Accumulator.Combinable {
    private final TotalResult result;
    private final RunningTotal[] totals;

    OwnTotals(TotalResult result, RunningTotal[] totals) {
      this.result = result;
      this.totals = totals;
    }

    @Override
    public void add(@Nullable Object[] row, long weight) {
      for (RunningTotal total : totals) {
        total.add(row, weight);
      }
    }

    @Override
    public void absorb(Combinable other) {
      for (int index = 0; index < totals.length; index++) {
        totals[index].absorb(((OwnTotals) other).totals[index]);
      }
    }

    @Override
    public @Nullable Object result() {
      return result.of(totals);
    }
  }
}
