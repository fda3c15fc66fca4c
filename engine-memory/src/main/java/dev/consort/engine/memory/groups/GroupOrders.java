package dev.consort.engine.memory.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.evaluation.groups.CutEvaluator;
import dev.consort.algebra.evaluation.groups.SortedResult;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The orders in which a group is kept, and how its results are read from them. */
interface GroupOrders {
  /** The input columns that name a group. */
  List<Integer> keys();

  /** The orders of a group that has no rows. */
  SortedBag[] empty();

  void change(SortedBag[] orders, @Nullable Object[] row, int copies);

  void results(List<@Nullable Object> key, SortedBag[] orders, Consumer<@Nullable Object[]> rows);

  /** The values of each argument that a minimum, a maximum or a percentile reads. */
  final class OfSummary implements GroupOrders {
    private record Argument(int column, int filter, Type type) {}

    private final List<Integer> keys;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Scalar<SortedBag[]>> calls = new ArrayList<>();

    OfSummary(Summary summary) {
      this.keys = summary.grouping().keys();
      for (AggregateCall call : summary.calls()) {
        int column = call.arguments().get(0);
        Argument argument = new Argument(column, call.filter(), summary.inputTypes().get(column));
        if (!arguments.contains(argument)) {
          arguments.add(argument);
        }
        int order = arguments.indexOf(argument);
        Scalar<List<?>> result = SortedResult.of(call);
        calls.add(orders -> result.of(orders[order]));
      }
    }

    @Override
    public List<Integer> keys() {
      return keys;
    }

    @Override
    public SortedBag[] empty() {
      SortedBag[] orders = new SortedBag[arguments.size()];
      Arrays.setAll(orders, each -> new SortedBag(Evaluator.order(arguments.get(each).type())));
      return orders;
    }

    @Override
    public void change(SortedBag[] orders, @Nullable Object[] row, int copies) {
      for (int each = 0; each < orders.length; each++) {
        Argument argument = arguments.get(each);
        Object value = row[argument.column()];
        if (value != null
            && (argument.filter() == AggregateCall.UNFILTERED
                || Boolean.TRUE.equals(row[argument.filter()]))) {
          orders[each].change(value, copies);
        }
      }
    }

    @Override
    public void results(
        List<@Nullable Object> key, SortedBag[] orders, Consumer<@Nullable Object[]> rows) {
      @Nullable Object[] row = Arrays.copyOf(key.toArray(), key.size() + calls.size());
      for (int call = 0; call < calls.size(); call++) {
        row[key.size() + call] = calls.get(call).of(orders);
      }
      rows.accept(row);
    }
  }

  /** Whole rows, in the order in which a cut counts them. */
  record OfCut(List<Integer> keys, CutEvaluator cut) implements GroupOrders {
    @Override
    public SortedBag[] empty() {
      return new SortedBag[] {
        new SortedBag((left, right) -> cut.order().compare((Object[]) left, (Object[]) right))
      };
    }

    @Override
    public void change(SortedBag[] orders, @Nullable Object[] row, int copies) {
      orders[0].change(row.clone(), copies);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void results(
        List<@Nullable Object> key, SortedBag[] orders, Consumer<@Nullable Object[]> rows) {
      cut.keptOfSorted((List<@Nullable Object[]>) (List<?>) orders[0]).forEach(rows);
    }
  }
}
