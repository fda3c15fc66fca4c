package dev.consort.broker.values;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.Namespaces;
import dev.consort.broker.message.NodeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Serialises a node of the message, with every namespace that is in scope at it. */
final class NodeWriter {
  private final Message message;
  private final int top;
  private final Declarations declarations;
  private final StringBuilder out;
  private final List<Namespaces> scopes = new ArrayList<>();
  private int undeclaredUntil;

  private NodeWriter(
      Message message, int top, Namespaces outer, Declarations declarations, StringBuilder out) {
    this.out = out;
    this.declarations = declarations;
    this.message = message;
    this.top = top;
    scopes.add(outer);
  }

  /** Appends the node as XML, for a place where {@code outer} has already been declared. */
  static void write(
      Message message, int node, Namespaces outer, Declarations declarations, StringBuilder out) {
    new NodeWriter(message, node, outer, declarations, out).write();
  }

  private void write() {
    int outside = Math.max(0, message.parent(top));
    int open = outside;
    int node = top;
    while (node < message.end(top)) {
      int next = message.firstChild(node);
      switch (message.kind(node)) {
        case ELEMENT -> {
          Namespaces scope = startTag(node, next);
          if (next == message.end(node)) {
            out.append("/>");
          } else {
            out.append('>');
            scopes.add(scope);
            open = node;
          }
        }
        case COMMENT -> out.append("<!--").append(message.value(node)).append("-->");
        case INSTRUCTION -> {
          out.append("<?").append(message.name(node).local());
          out.append(message.valueLength(node) > 0 ? " " : "");
          out.append(message.value(node)).append("?>");
        }
        case TEXT, ATTRIBUTE -> Markup.text(message.value(node), out);
        case DOCUMENT -> {}
      }
      node = next;
      for (; open != outside && node == message.end(open); open = message.parent(open)) {
        Markup.name(message.name(open), out.append("</"));
        out.append('>');
        scopes.remove(scopes.size() - 1);
      }
    }
  }

  private Namespaces startTag(int element, int firstChild) {
    NodeName name = message.name(element);
    Markup.name(name, out.append('<'));
    Namespaces scope = scopes.get(scopes.size() - 1);
    Namespaces inherited =
        element == top ? Namespaces.NONE : message.namespaces(message.parent(element));
    Namespaces own = message.namespaces(element);
    String wantedDefault = defaultNamespace(element, name, own);
    if (own != inherited || !wantedDefault.equals(scope.uriOf(""))) {
      Map<String, String> wanted = own.since(inherited);
      wanted.put("", wantedDefault);
      scope = declarations.write(wanted, scope, out);
    }
    for (int attribute = element + 1; attribute < firstChild; attribute++) {
      Markup.attribute(message.name(attribute), message.value(attribute), out);
    }
    return scope;
  }

  /**
   * A prefixed element with no default namespace of its own takes that of the copy's new parent,
   * unless an element between them has had to undeclare it.
   */
  private String defaultNamespace(int element, NodeName name, Namespaces own) {
    if (name.namespace().isEmpty()) {
      undeclaredUntil = Math.max(undeclaredUntil, message.end(element));
    }
    return own.uriOf("").isEmpty() && element >= undeclaredUntil
        ? scopes.get(0).uriOf("")
        : own.uriOf("");
  }
}
