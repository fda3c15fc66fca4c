package dev.consort.broker.values;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.Namespaces;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Serialises the results that one message gives rise to. A node of the message is written once, and
 * results refer to that text, so that many deliveries of a large node cost the memory of one.
 */
public final class Serializer {
  private static final int SHORTEST_SHARED_PIECE = 256;
  private static final int MOST_KEPT_CHARACTERS = 16 << 20;

  private record Copy(int node, Namespaces scope) {}

  private final Message message;
  private final long limit;
  private final boolean share;
  private final Map<Copy, String> copies = new HashMap<>();
  private final Declarations declarations = new Declarations();
  private final List<String> pieces = new ArrayList<>();
  private final StringBuilder out = new StringBuilder();
  private long keptCharacters;
  private long charactersInPieces;

  /** A result of more than {@code limit} characters is an error. */
  public Serializer(Message message, long limit, boolean share) {
    this.message = message;
    this.limit = limit;
    this.share = share;
  }

  /**
   * The result, in pieces to be read one after another. No method has a form for an attribute on
   * its own, so one stands for its value.
   */
  public List<String> serialize(List<Item> result, OutputMethod method, QueryRun run) {
    return switch (method) {
      case XML -> join(result, item -> write(item, Namespaces.NONE));
      case TEXT -> join(result, item -> writeText(item, run));
      case JSON -> List.of(JsonResult.of(result, node -> inJson(node, run), limit));
    };
  }

  private String inJson(Item node, QueryRun run) {
    return isValue(node)
        ? run.text(node)
        : String.join("", serialize(List.of(node), OutputMethod.XML, run));
  }

  private boolean isValue(Item item) {
    return item instanceof Item.Node node
        ? message.kind(node.id()) == NodeKind.ATTRIBUTE
        : !(item instanceof NewElement);
  }

  private void writeText(Item item, QueryRun run) {
    NodeKind kind = item instanceof Item.Node node ? message.kind(node.id()) : NodeKind.TEXT;
    if (kind != NodeKind.COMMENT
        && kind != NodeKind.INSTRUCTION
        && out.append(run.text(item)).length() > limit) {
      throw resultPastLimit(limit);
    }
  }

  private List<String> join(List<Item> result, Consumer<Item> writer) {
    pieces.clear();
    out.setLength(0);
    charactersInPieces = 0;
    boolean afterValue = false;
    for (Item item : result) {
      boolean isValue = isValue(item);
      if (isValue && afterValue) {
        out.append(' ');
      }
      writer.accept(item);
      afterValue = isValue;
    }
    pieces.add(out.toString());
    return List.copyOf(pieces);
  }

  private void write(Item item, Namespaces scope) {
    if (item instanceof Item.Node node) {
      copy(node.id(), scope);
    } else if (item instanceof NewElement element) {
      writeElement(element, scope);
    } else if (item instanceof Item.NewAttribute attribute) {
      Markup.text(attribute.value(), out);
    } else {
      Markup.text(((Atomic) item).text(), out);
    }
    if (charactersInPieces + out.length() > limit) {
      throw resultPastLimit(limit);
    }
  }

  public static DynamicException resultPastLimit(long limit) {
    return DynamicException.pastLimit("the result is longer than " + limit + " characters");
  }

  private void copy(int node, Namespaces scope) {
    Copy key = new Copy(node, scope);
    String xml = copies.get(key);
    if (xml == null) {
      int start = out.length();
      NodeWriter.write(message, node, scope, declarations, out);
      xml = out.substring(start);
      out.setLength(start);
      if (share && keptCharacters < MOST_KEPT_CHARACTERS) {
        copies.put(key, xml);
        keptCharacters += xml.length() + SHORTEST_SHARED_PIECE;
      }
    }
    if (xml.length() < SHORTEST_SHARED_PIECE) {
      out.append(xml);
    } else {
      pieces.add(out.toString());
      pieces.add(xml);
      charactersInPieces += out.length() + (long) xml.length();
      out.setLength(0);
    }
  }

  private void writeElement(NewElement element, Namespaces outer) {
    Markup.name(element.name(), out.append('<'));
    Namespaces scope = writeAttributes(element, outer);
    if (element.children().isEmpty()) {
      out.append("/>");
      return;
    }
    out.append('>');
    for (Item child : element.children()) {
      write(child, scope);
    }
    Markup.name(element.name(), out.append("</"));
    out.append('>');
  }

  /** Writes the declarations and the attributes, and returns the scope inside the element. */
  private Namespaces writeAttributes(NewElement element, Namespaces outer) {
    NodeName name = element.name();
    List<Item.NewAttribute> attributes = element.attributes();
    boolean plain = element.declarations().isEmpty();
    for (int i = 0; i < attributes.size(); i++) {
      plain &= attributes.get(i).name().prefix().isEmpty();
    }
    if (plain) {
      Namespaces scope = declarations.write(name.prefix(), name.namespace(), outer, out);
      attributes.forEach(attribute -> Markup.attribute(attribute.name(), attribute.value(), out));
      return scope;
    }
    Map<String, String> wanted = new TreeMap<>(element.declarations());
    wanted.put(name.prefix(), name.namespace());
    List<NodeName> names = new ArrayList<>();
    attributes.forEach(attribute -> names.add(bind(attribute.name(), names.size() + 1, wanted)));
    Namespaces scope = declarations.write(wanted, outer, out);
    for (int i = 0; i < names.size(); i++) {
      Markup.attribute(names.get(i), attributes.get(i).value(), out);
    }
    return scope;
  }

  /** Binds an attribute's prefix, or another made from its position if that one is taken. */
  private static NodeName bind(NodeName name, int position, Map<String, String> bindings) {
    if (name.prefix().isEmpty()) {
      return name;
    }
    String prefix = name.prefix();
    while (!bindings.computeIfAbsent(prefix, free -> name.namespace()).equals(name.namespace())) {
      prefix += "_" + position;
    }
    return new NodeName(prefix, name.namespace(), name.local());
  }
}
