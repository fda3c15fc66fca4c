package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the accumulator of a call. */
final class Accumulators {
  private Accumulators() {}

  static Supplier<? extends Accumulator> of(AggregateCall call, List<Type> input) {
    CountedRows counted = CountedRows.by(call);
    int argument = call.arguments().isEmpty() ? 0 : call.arguments().get(0);
    Supplier<? extends Accumulator> ofCopies;
    if (call.function().isPercentile()) {
      Scalar<List<?>> percentile = SortedResult.of(call);
      Domain order = Domain.of(input.get(argument));
      ofCopies = () -> new AllValues(counted, order, percentile, new ArrayList<>());
    } else if (call.function().joinsText()) {
      List<SortKey> keys = new ArrayList<>(call.order());
      keys.add(SortKey.ascending(argument));
      var order = new RowOrder(keys, input);
      ofCopies = () -> new JoinedText(counted, order, call.constant(), new ArrayList<>());
    } else {
      ofCopies = combinable(call, input);
    }
    return call.distinct()
        ? () -> new EachOnce(counted, ofCopies.get(), new HashSet<>())
        : ofCopies;
  }

  /** For any call but a percentile or one that joins text. It counts every copy of a value. */
  static Supplier<? extends Accumulator.Combinable> combinable(
      AggregateCall call, List<Type> input) {
    if (Upkeep.of(call, input) == Upkeep.EXTREME) {
      return BestValue.of(call);
    } else if (!Total.behind(call, input).isEmpty()) {
      return TotalResult.accumulators(call, input);
    }
    CountedRows counted = CountedRows.by(call);
    return () -> new FloatMoments(call, counted);
  }

  private record EachOnce(CountedRows counted, Accumulator inner, Set<Object> seen)
      implements Accumulator {
    @Override
    public void add(@Nullable Object[] row, long weight) {
      if (counted.include(row)) {
        if (seen.add(counted.argument(row, 0))) {
          inner.add(row, 1);
        }
      }
    }

    @Override
    public @Nullable Object result() {
      return inner.result();
    }
  }

  private record AllValues(
      CountedRows counted, Domain order, Scalar<List<?>> pick, List<Object> values)
      implements Accumulator {
    @Override
    public void add(@Nullable Object[] row, long weight) {
      for (long copies = counted.include(row) ? weight : 0; copies > 0; copies--) {
        values.add(counted.argument(row, 0));
      }
    }

    @Override
    public @Nullable Object result() {
      values.sort(order);
      return pick.of(values);
    }
  }

  private record JoinedText(
      CountedRows counted, RowOrder order, String separator, List<@Nullable Object[]> rows)
      implements Accumulator {
    @Override
    public void add(@Nullable Object[] row, long weight) {
      if (counted.include(row)) {
        rows.addAll(Collections.nCopies(Math.toIntExact(weight), row.clone()));
      }
    }

    @Override
    public @Nullable Object result() {
      rows.sort(order);
      var joined = new StringJoiner(separator);
      rows.forEach(row -> joined.add((String) counted.argument(row, 0)));
      return rows.isEmpty() ? null : joined.toString();
    }
  }
}
