package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.QueryRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies a predicate. */
record Predicated(Operator input, Operator predicate, Counting counting) implements Operator {

  /** How positions are counted, if the predicate can tell. */
  enum Counting {
    NONE,
    THROUGHOUT,
    AMONG_SIBLINGS
  }

  @Override
  public List<Item> evaluate(PlanFrame frame) {
    return select(frame, Integer.MAX_VALUE);
  }

  @Override
  public boolean any(PlanFrame frame) {
    return !select(frame, 1).isEmpty();
  }

  @Override
  public boolean test(PlanFrame frame) {
    List<Item> first = select(frame, 1);
    return !first.isEmpty() && (!(first.get(0) instanceof Atomic) || Operator.super.test(frame));
  }

  private List<Item> select(PlanFrame frame, int most) {
    List<Item> items = input.evaluate(frame);
    // For each parent: how many of its children have been seen, and how many there are.
    Map<Integer, int[]> families =
        counting == Counting.AMONG_SIBLINGS ? families((NodeSlice) items, frame) : Map.of();
    if (families.isEmpty()
        && predicate instanceof Leaves.Literal literal
        && literal.value() instanceof Atomic.Numeric position) {
      return at(position, items);
    }
    List<Item> kept = new ArrayList<>();
    for (int i = 0; i < items.size() && kept.size() < most; i++) {
      Item item = items.get(i);
      int[] family = families.isEmpty() ? null : families.get(parent((NodeSlice) items, i, frame));
      int position = family == null ? i + 1 : ++family[0];
      int last = family == null ? items.size() : family[1];
      if (frame.focusedOn(item, position, last, () -> holds(frame))) {
        kept.add(item);
      }
    }
    return items instanceof NodeSlice ? NodeSlice.from(kept, "XPTY0019") : kept;
  }

  private boolean holds(PlanFrame frame) {
    if (counting == Counting.NONE) {
      return predicate.test(frame);
    }
    List<Item> value = predicate.evaluate(frame);
    return (value.size() == 1 && value.get(0) instanceof Atomic.Numeric number)
        ? Comparison.EQUAL.holds(number, Atomic.Exact.of(frame.position))
        : QueryRun.truth(value);
  }

  private static List<Item> at(Atomic.Numeric position, List<Item> items) {
    int index = (int) position.toDouble() - 1;
    if (index < 0
        || index >= items.size()
        || !Comparison.EQUAL.holds(position, Atomic.Exact.of(index + 1L))) {
      return NodeSlice.EMPTY;
    }
    return items instanceof NodeSlice nodes
        ? NodeSlice.single(nodes.id(index))
        : List.of(items.get(index));
  }

  /** Empty if the nodes are all of one family. */
  private static Map<Integer, int[]> families(NodeSlice nodes, PlanFrame frame) {
    frame.spend(nodes.size());
    int siblings = 1;
    while (siblings < nodes.size() && parent(nodes, siblings, frame) == parent(nodes, 0, frame)) {
      siblings++;
    }
    if (siblings >= nodes.size()) {
      return Map.of();
    }
    Map<Integer, int[]> families = new HashMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      families.computeIfAbsent(parent(nodes, i, frame), parent -> new int[2])[1]++;
    }
    return families;
  }

  private static int parent(NodeSlice nodes, int index, PlanFrame frame) {
    return frame.message().parent(nodes.id(index));
  }

  @Override
  public void describe(Outline outline) {
    outline.add(counting == Counting.NONE ? "select" : "select by position", input, predicate);
  }
}
