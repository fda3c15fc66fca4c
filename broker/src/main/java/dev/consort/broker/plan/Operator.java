package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.QueryRun;
import java.util.List;

/** A node of a plan. Operators hold no state, and no subscription's constants. */
interface Operator {
  List<Item> evaluate(PlanFrame frame);

  /** The effective boolean value, for which the first item may be enough. */
  default boolean test(PlanFrame frame) {
    return QueryRun.truth(evaluate(frame));
  }

  /** Whether there is any item. */
  default boolean any(PlanFrame frame) {
    return !evaluate(frame).isEmpty();
  }

  /** Adds this operator and its inputs to an outline. */
  void describe(Outline outline);

  /** An operator whose result is true or false. */
  interface Test extends Operator {
    @Override
    boolean test(PlanFrame frame);

    @Override
    default List<Item> evaluate(PlanFrame frame) {
      return Atomic.Bool.sequence(test(frame));
    }
  }
}
