package dev.consort.broker.plan;

import dev.consort.broker.message.NodeName;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NewElement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The operators that build results. */
final class Constructors {
  private static final int STEPS_PER_MEMBER = 16;

  private Constructors() {}

  record Element(NodeName name, Map<String, String> declarations, List<Operator> content)
      implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      NewElement element = new NewElement(name, declarations);
      for (Operator part : content) {
        element.append(part.evaluate(frame), frame);
      }
      return List.of(element);
    }

    @Override
    public void describe(Outline outline) {
      outline.add("element <" + name + ">", content);
    }
  }

  record Attribute(NodeName name, List<Operator> parts) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      StringBuilder value = new StringBuilder();
      for (Operator part : parts) {
        value.append(frame.join(part.evaluate(frame), " "));
      }
      return List.of(new Item.NewAttribute(name, value.toString()));
    }

    @Override
    public void describe(Outline outline) {
      outline.add("attribute " + name, parts);
    }
  }

  /** Its operands are keys and values in turn. */
  record NewMap(List<Operator> operands) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      Map<String, List<Item>> entries = new LinkedHashMap<>();
      frame.spend(STEPS_PER_MEMBER * (1L + operands.size()));
      for (int i = 0; i < operands.size(); i += 2) {
        Atomic key = frame.optional(operands.get(i).evaluate(frame), "the key of a map");
        if (key == null) {
          throw DynamicException.wrongType("the key of a map is empty");
        }
        if (entries.put(key.text(), operands.get(i + 1).evaluate(frame)) != null) {
          throw new DynamicException("XQDY0137", "a map is given one key twice");
        }
      }
      return List.of(new Item.NewMap(entries));
    }

    @Override
    public void describe(Outline outline) {
      outline.add("map", operands);
    }
  }

  /** If it is square each operand is a member, and otherwise each item is. */
  record NewArray(List<Operator> operands, boolean isSquare) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<List<Item>> members = new ArrayList<>();
      for (Operator operand : operands) {
        List<Item> items = operand.evaluate(frame);
        frame.spend(STEPS_PER_MEMBER * (1L + items.size()));
        members.addAll(isSquare ? List.of(items) : items.stream().map(List::of).toList());
      }
      return List.of(new Item.NewArray(members));
    }

    @Override
    public void describe(Outline outline) {
      outline.add("array", operands);
    }
  }

  /** The whole of a query that is one constant element around one expression. */
  record Envelope(Element shell, Operator inside) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Item> content = inside.evaluate(frame);
      if (!QueryPlan.isDelivered(content)) {
        return List.of();
      }
      List<Item> element = shell.evaluate(frame);
      ((NewElement) element.get(0)).append(content, frame);
      return element;
    }

    @Override
    public void describe(Outline outline) {
      outline.section(
          "element <" + shell.name() + ">, unless its content is empty or false",
          () -> {
            shell.content().forEach(attribute -> attribute.describe(outline));
            inside.describe(outline);
          });
    }
  }

  /**
   * A result that depends on one binding alone. It is built once for that node, for all the
   * subscriptions of the plan that have the same values for the constants in it.
   */
  static final class SharedResult implements Operator {
    private record Key(SharedResult operator, Item binding, List<Atomic> constants) {}

    private final Operator result;
    private final Operator binding;
    private final List<Integer> constants;

    SharedResult(Operator result, Operator binding, List<Integer> constants) {
      this.result = result;
      this.binding = binding;
      this.constants = constants;
    }

    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Atomic> values = new ArrayList<>(constants.size());
      constants.forEach(index -> values.add(frame.constants.get(index)));
      Key key = new Key(this, binding.evaluate(frame).get(0), values);
      return frame.shared(key, () -> result.evaluate(frame));
    }

    @Override
    public void describe(Outline outline) {
      outline.add("once for each node, whoever asks", result);
    }
  }
}
