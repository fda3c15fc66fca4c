package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A FLWR expression: nested loops over its clauses, then a stable sort if it has keys. */
record Loop(List<Stage> stages, List<OrderBy.Key> order, Operator result) implements Operator {

  /** A clause. It calls {@code rest} for each binding that it lets through, until that is false. */
  sealed interface Stage permits For, Let, Where, GroupBy {
    boolean run(PlanFrame frame, BooleanSupplier rest);

    void describe(Outline outline);
  }

  /** The position, if there is one, takes the slot after the variable's. */
  record For(String variable, int slot, boolean positional, Operator input) implements Stage {
    @Override
    public boolean run(PlanFrame frame, BooleanSupplier rest) {
      List<Item> items = input.evaluate(frame);
      for (int i = 0; i < items.size(); i++) {
        frame.spend(1);
        frame.bind(
            slot,
            items instanceof NodeSlice nodes
                ? NodeSlice.single(nodes.id(i))
                : List.of(items.get(i)));
        if (positional) {
          frame.bind(slot + 1, List.of(Atomic.Exact.of(i + 1L)));
        }
        if (!rest.getAsBoolean()) {
          return false;
        }
      }
      return true;
    }

    @Override
    public void describe(Outline outline) {
      outline.add("for $" + variable, input);
    }
  }

  record Let(String variable, int slot, Operator value) implements Stage {
    @Override
    public boolean run(PlanFrame frame, BooleanSupplier rest) {
      try {
        frame.bind(slot, value.evaluate(frame));
      } catch (DynamicException error) {
        frame.bindFailure(slot, error);
      }
      return rest.getAsBoolean();
    }

    @Override
    public void describe(Outline outline) {
      outline.add("let $" + variable, value);
    }
  }

  record Where(Operator condition) implements Stage {
    @Override
    public boolean run(PlanFrame frame, BooleanSupplier rest) {
      return !condition.test(frame) || rest.getAsBoolean();
    }

    @Override
    public void describe(Outline outline) {
      outline.add("where", condition);
    }
  }

  @Override
  public List<Item> evaluate(PlanFrame frame) {
    List<Item> items = new ArrayList<>();
    OrderBy ordering = order.isEmpty() ? null : new OrderBy(order);
    run(
        stages,
        0,
        frame,
        () -> {
          if (ordering == null) {
            frame.keep(result.evaluate(frame), items);
          } else {
            ordering.add(result, frame);
          }
          return true;
        });
    return ordering == null ? items : ordering.sorted(frame);
  }

  @Override
  public boolean any(PlanFrame frame) {
    return !run(stages, 0, frame, () -> !result.any(frame));
  }

  static boolean run(List<Stage> stages, int stage, PlanFrame frame, BooleanSupplier body) {
    return stage == stages.size()
        ? body.getAsBoolean()
        : stages.get(stage).run(frame, () -> run(stages, stage + 1, frame, body));
  }

  @Override
  public void describe(Outline outline) {
    stages.forEach(stage -> stage.describe(outline));
    for (OrderBy.Key key : order) {
      outline.add(key.descending() ? "order by, descending" : "order by", key.value());
    }
    outline.add("return", result);
  }
}
