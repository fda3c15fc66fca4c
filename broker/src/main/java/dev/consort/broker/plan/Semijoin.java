package dev.consort.broker.plan;

import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Keeps the bindings that hold a node which the index found to meet one of the conditions. */
record Semijoin(Operator input, List<Integer> conditions) implements Operator {
  @Override
  public List<Item> evaluate(PlanFrame frame) {
    NodeSlice bindings = NodeSlice.from(input.evaluate(frame), "XPTY0019");
    if (bindings.size() < 2) {
      return bindings;
    }
    List<NodeSlice> found = new ArrayList<>(conditions.size());
    for (int condition : conditions) {
      NodeSlice nodes = frame.meetingNodes(condition, bindings);
      if (nodes == null) {
        return bindings;
      }
      if (!nodes.isEmpty()) {
        found.add(nodes);
      }
    }
    frame.spend(conditions.size() + (long) bindings.size() * found.size());
    NodeBuffer kept = new NodeBuffer();
    for (int i = 0; i < bindings.size(); i++) {
      int binding = bindings.id(i);
      int end = frame.message().end(binding);
      for (int j = 0; j < found.size(); j++) {
        if (found.get(j).anyBetween(binding, end)) {
          kept.add(binding);
          break;
        }
      }
    }
    return kept.inOrder();
  }

  @Override
  public void describe(Outline outline) {
    outline.add(
        conditions.stream()
            .map(outline::condition)
            .collect(Collectors.joining(" or ", "semijoin with index ", "")),
        input);
  }
}
