package dev.consort.broker.plan;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.NodeAxis;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.QueryRun;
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

  /** The first so many nodes on an axis of the context item, in the axis's order. */
  record Along(NodeAxis axis, NodeTest test, int most) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      Message message = frame.message();
      int start = NodeSlice.from(List.of(frame.focus), "XPTY0020").id(0);
      List<Item> found = new ArrayList<>();
      for (int node = axis.first(message, start);
          node >= 0 && found.size() < most;
          node = axis.next(message, start, node)) {
        // A step back may climb out of a sibling as deep as the nodes between.
        frame.spend(
            QueryRun.STEPS_PER_ITEM
                + Math.max(0L, message.depth(Math.max(0, node - 1)) - message.depth(node)));
        if (test.kind() == null || test.matches(message.kind(node), message.name(node))) {
          found.add(new Item.Node(node));
        }
      }
      return found;
    }

    @Override
    public void describe(Outline outline) {
      outline.add("walk " + axis + "::" + test);
    }
  }

  /** {@code input/each} if it is a path, and otherwise {@code input ! each}. */
  record ForEach(Operator input, Operator each, boolean isPath) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Item> contexts = input.evaluate(frame);
      List<Item> results = new ArrayList<>();
      for (int i = 0; i < contexts.size(); i++) {
        Item context = contexts.get(i);
        if (isPath && context instanceof Atomic) {
          throw new DynamicException("XPTY0019", "a path needs nodes, and met a plain value");
        }
        frame.keep(
            frame.focusedOn(context, i + 1, contexts.size(), () -> each.evaluate(frame)), results);
      }
      return isPath && results.stream().anyMatch(Item.Node.class::isInstance)
          ? NodeSlice.from(results, "XPTY0018")
          : results;
    }

    @Override
    public void describe(Outline outline) {
      outline.add(isPath ? "for each node" : "for each item", input, each);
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
