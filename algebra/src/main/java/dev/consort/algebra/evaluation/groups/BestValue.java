package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.values.Domain;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code min} or {@code max}. */
final class BestValue implements Accumulator.Combinable {
  private final CountedRows counted;

  /** The best value is the last in this order. */
  private final Comparator<Object> order;

  private @Nullable Object best;

  private BestValue(CountedRows counted, Comparator<Object> order) {
    this.counted = counted;
    this.order = order;
  }

  static Supplier<BestValue> of(AggregateCall call) {
    CountedRows counted = CountedRows.by(call);
    Domain domain = Domain.of(call.type());
    Comparator<Object> order =
        call.function() == AggregateFunction.MAX ? domain : domain.reversed();
    return () -> new BestValue(counted, order);
  }

  @Override
  public void add(@Nullable Object[] row, long weight) {
    if (counted.include(row)) {
      offer(counted.argument(row, 0));
    }
  }

  void offer(@Nullable Object value) {
    if (value != null && (best == null || order.compare(value, best) > 0)) {
      best = value;
    }
  }

  /** Whether it holds a value, and the other does too, and its own is no worse. */
  boolean matches(BestValue other) {
    return best != null && other.best != null && order.compare(best, other.best) >= 0;
  }

  @Override
  public void absorb(Combinable other) {
    offer(other.result());
  }

  @Override
  public @Nullable Object result() {
    return best;
  }
}
