package dev.consort.broker.plan;

import dev.consort.broker.paths.PathState;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeSlice;
import java.util.List;

/** The operators that have no inputs. */
final class Leaves {
  private Leaves() {}

  record Constant(int index) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return List.of(frame.constants.get(index));
    }

    @Override
    public void describe(Outline outline) {
      outline.add(outline.constant(index));
    }
  }

  record Literal(Atomic value) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return List.of(value);
    }

    @Override
    public void describe(Outline outline) {
      outline.add(Outline.spell(value));
    }
  }

  record Variable(String name, int slot) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return frame.variable(slot);
    }

    @Override
    public void describe(Outline outline) {
      outline.add("$" + name);
    }
  }

  /** The nodes that the automaton found for a path from the root. */
  record Scan(PathState path) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return frame.streams.of(path);
    }

    @Override
    public void describe(Outline outline) {
      outline.add("stream " + path);
    }
  }

  /** What depends on the context item. */
  enum Focus implements Operator {
    ITEM("."),
    POSITION("position()"),
    LAST("last()");

    private final String spelling;

    Focus(String spelling) {
      this.spelling = spelling;
    }

    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return switch (this) {
        case ITEM ->
            frame.focus instanceof Item.Node node
                ? NodeSlice.single(node.id())
                : List.of(frame.focus);
        case POSITION -> List.of(Atomic.Exact.of(frame.position));
        case LAST -> List.of(Atomic.Exact.of(frame.last));
      };
    }

    @Override
    public void describe(Outline outline) {
      outline.add(spelling);
    }
  }
}
