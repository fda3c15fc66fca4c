package dev.consort.broker.plan;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import java.util.ArrayList;
import java.util.List;

/** Operators that walk the message, for paths that the automaton cannot know in advance. */
final class Navigation {
  private Navigation() {}

  record Walk(Operator input, PathStep step) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      Message message = frame.message();
      NodeSlice starts = NodeSlice.from(input.evaluate(frame), "XPTY0019");
      NodeBuffer found = new NodeBuffer();
      int coveredUntil = 0;
      for (int i = 0; i < starts.size(); i++) {
        int start = starts.id(i);
        if (step.anyDepth() && start < coveredUntil) {
          continue;
        }
        coveredUntil = message.end(start);
        int node = start + 1;
        while (node < coveredUntil) {
          frame.spend(1);
          if (step.test().matches(message.kind(node), message.name(node))) {
            found.add(node);
          }
          node = step.anyDepth() ? node + 1 : message.end(node);
        }
      }
      return starts.size() > 1 ? found.sortedDistinct() : found.inOrder();
    }

    @Override
    public void describe(Outline outline) {
      outline.add("walk " + step, input);
    }
  }

  /** {@code input/each}. */
  record ForEach(Operator input, Operator each) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Item> contexts = input.evaluate(frame);
      List<Item> results = new ArrayList<>();
      for (int i = 0; i < contexts.size(); i++) {
        Item context = contexts.get(i);
        if (context instanceof Atomic) {
          throw new DynamicException("XPTY0019", "a path needs nodes, and met a plain value");
        }
        frame.keep(
            frame.focusedOn(context, i + 1, contexts.size(), () -> each.evaluate(frame)), results);
      }
      return results.stream().anyMatch(Item.Node.class::isInstance)
          ? NodeSlice.from(results, "XPTY0018")
          : results;
    }

    @Override
    public void describe(Outline outline) {
      outline.add("for each node", input, each);
    }
  }

  record Union(List<Operator> inputs) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      NodeBuffer all = new NodeBuffer();
      for (Operator input : inputs) {
        NodeSlice nodes = NodeSlice.from(input.evaluate(frame), "XPTY0004");
        frame.spend(nodes.size());
        all.addAll(nodes);
      }
      return all.sortedDistinct();
    }

    @Override
    public void describe(Outline outline) {
      outline.add("union, with duplicate elimination", inputs);
    }
  }
}
