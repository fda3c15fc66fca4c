package dev.consort.broker.values;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An element made by a constructor. Its children refer to nodes of the message, which are copied
 * only when the element is serialised.
 */
public final class NewElement implements Item {
  private static final int STEPS_PER_ELEMENT = 32;

  private final NodeName name;
  private final Map<String, String> declarations;
  private final List<Item.NewAttribute> attributes = new ArrayList<>();
  private final List<Item> children = new ArrayList<>();

  /** Starts an empty element, with the namespaces that its constructor declares. */
  public NewElement(NodeName name, Map<String, String> declarations) {
    this.name = name;
    this.declarations = declarations;
  }

  /** Adds the value of one enclosed expression. */
  public void append(List<Item> content, QueryRun evaluation) {
    evaluation.spend(STEPS_PER_ELEMENT + (long) QueryRun.STEPS_PER_ITEM * content.size());
    Message message = evaluation.message();
    boolean afterValue = false;
    for (Item item : content) {
      if (item instanceof Atomic) {
        String text = afterValue ? " " + evaluation.text(item) : evaluation.text(item);
        if (!text.isEmpty()) {
          children.add(new Atomic.Text(text));
        }
      } else if (item instanceof Item.NewAttribute attribute) {
        add(attribute, evaluation);
      } else if (item instanceof Item.Node node && message.kind(node.id()) == NodeKind.ATTRIBUTE) {
        add(new Item.NewAttribute(message.name(node.id()), message.value(node.id())), evaluation);
      } else {
        children.add(item);
      }
      afterValue = item instanceof Atomic;
    }
  }

  private void add(Item.NewAttribute attribute, QueryRun evaluation) {
    if (!children.isEmpty()) {
      throw new DynamicException(
          "XQTY0024", "the attribute " + attribute.name() + " follows content of <" + name + ">");
    }
    evaluation.spend(attributes.size());
    for (Item.NewAttribute earlier : attributes) {
      if (earlier.name().sameAs(attribute.name())) {
        throw new DynamicException(
            "XQDY0025", "<" + name + "> is given the attribute " + attribute.name() + " twice");
      }
    }
    attributes.add(attribute);
  }

  NodeName name() {
    return name;
  }

  Map<String, String> declarations() {
    return declarations;
  }

  List<Item.NewAttribute> attributes() {
    return attributes;
  }

  List<Item> children() {
    return children;
  }

  String text(QueryRun evaluation) {
    StringBuilder text = new StringBuilder();
    for (Item child : children) {
      NodeKind kind =
          child instanceof Item.Node node ? evaluation.message().kind(node.id()) : NodeKind.TEXT;
      if (kind != NodeKind.COMMENT && kind != NodeKind.INSTRUCTION) {
        text.append(evaluation.text(child));
      }
    }
    return text.toString();
  }
}
