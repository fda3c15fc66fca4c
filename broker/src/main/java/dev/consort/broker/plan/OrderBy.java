package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.QueryRun;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the results of a loop with their keys, and sorts them. */
final class OrderBy {
  record Key(Operator value, boolean descending, boolean emptyGreatest) {}

  private record Row(List<@Nullable Atomic> keys, List<Item> result) {}

  private final List<Key> order;
  private final List<Row> rows = new ArrayList<>();

  OrderBy(List<Key> order) {
    this.order = order;
  }

  void add(Operator result, PlanFrame frame) {
    List<@Nullable Atomic> keys = new ArrayList<>(order.size());
    for (Key key : order) {
      keys.add(frame.optional(key.value().evaluate(frame), "order by"));
    }
    List<Item> items = result.evaluate(frame);
    frame.spend((long) QueryRun.STEPS_PER_ITEM * (4 + keys.size() + items.size()));
    rows.add(new Row(keys, items));
  }

  List<Item> sorted(PlanFrame frame) {
    for (int key = 0; key < order.size(); key++) {
      promoteToDoubles(key);
    }
    rows.sort(this::compare);
    List<Item> items = new ArrayList<>();
    rows.forEach(row -> frame.keep(row.result(), items));
    return items;
  }

  /** Beside a double all numbers sort as doubles, or their order might not be transitive. */
  private void promoteToDoubles(int key) {
    if (rows.stream().anyMatch(row -> row.keys().get(key) instanceof Atomic.Real)) {
      for (Row row : rows) {
        if (row.keys().get(key) instanceof Atomic.Exact exact) {
          row.keys().set(key, new Atomic.Real(exact.toDouble()));
        }
      }
    }
  }

  private int compare(Row first, Row second) {
    for (int i = 0; i < order.size(); i++) {
      Atomic left = first.keys().get(i);
      Atomic right = second.keys().get(i);
      int result = Integer.compare(rank(left), rank(right));
      if (result != 0) {
        result = order.get(i).emptyGreatest() ? -result : result;
      } else if (left != null && right != null) {
        result = Integer.signum(Comparison.compare(left, right));
      }
      if (result != 0) {
        return order.get(i).descending() ? -result : result;
      }
    }
    return 0;
  }

  /** NaN goes between the empty key and all other values. */
  private static int rank(@Nullable Atomic key) {
    return key == null ? 0 : Comparison.isNaN(key) ? 1 : 2;
  }
}
