package dev.consort.broker.message;

import org.jspecify.annotations.Nullable;

/**
 * One parsed message. A node is its number in document order, with the document at 0 and attributes
 * straight after their element, so the nodes inside {@code n} are those from {@code n + 1} up to
 * {@code end(n)}. All text lies in one array, where the value of an element is one slice.
 */
public final class Message {
  /** Longer values are not kept, or nested elements would each hold a copy of the same text. */
  private static final int LONGEST_KEPT_VALUE = 256;

  private final int size;
  private final long characters;
  private final NodeKind[] kinds;
  private final NodeName[] names;
  private final int[] parents;
  private final int[] ends;
  private final int[] depths;
  private final int[] textStarts;
  private final int[] lines;
  private final Namespaces[] scopes;
  private final @Nullable String[] values;
  private final char[] text;

  Message(MessageBuilder built) {
    size = built.size;
    characters = built.characters;
    kinds = built.kinds;
    names = built.names;
    parents = built.parents;
    ends = built.ends;
    depths = built.depths;
    textStarts = built.textStarts;
    lines = built.lines;
    scopes = built.scopes;
    values = built.values;
    text = built.text;
  }

  /** The number of nodes. */
  public int size() {
    return size;
  }

  /** The size that counts against {@link MessageLimits#characters}. */
  public long characters() {
    return characters;
  }

  public NodeKind kind(int node) {
    return kinds[node];
  }

  public NodeName name(int node) {
    return names[node];
  }

  /** The node's parent, or -1 for the document. */
  public int parent(int node) {
    return parents[node];
  }

  /** The first node that follows this one and is not inside it. */
  public int end(int node) {
    return ends[node];
  }

  public int depth(int node) {
    return depths[node];
  }

  /** The line on which the node's element starts, or 0 if lines were not recorded. */
  public int line(int node) {
    return lines[kinds[node] == NodeKind.ELEMENT || node == 0 ? node : parents[node]];
  }

  /** The namespaces in scope at an element or at the document. */
  public Namespaces namespaces(int node) {
    return scopes[node];
  }

  /** The node's first child, or {@code end(node)} if it has none. Attributes come before it. */
  public int firstChild(int node) {
    int child = node + 1;
    while (child < ends[node] && kinds[child] == NodeKind.ATTRIBUTE) {
      child++;
    }
    return child;
  }

  /** The node's string value. */
  public String value(int node) {
    String value = values[node];
    if (value == null) {
      value = new String(text, textStarts[node], valueLength(node));
      if (value.length() <= LONGEST_KEPT_VALUE) {
        values[node] = value;
      }
    }
    return value;
  }

  public int valueLength(int node) {
    String value = values[node];
    return value != null ? value.length() : textStarts[ends[node]] - textStarts[node];
  }

  /** An element of this message as a message of its own, with the namespaces that it inherits. */
  public Message subtree(int element) {
    MessageBuilder copy = new MessageBuilder(0);
    for (int node = element; node < ends[element]; node++) {
      while (copy.depth() > depths[node] - depths[element]) {
        copy.endElement();
      }
      switch (kinds[node]) {
        case ELEMENT -> copy.startElement(names[node], scopes[node], lines[node]);
        case TEXT -> copy.text(text, textStarts[node], valueLength(node));
        default -> copy.leaf(kinds[node], names[node], value(node));
      }
    }
    while (copy.depth() > 0) {
      copy.endElement();
    }
    return copy.build();
  }
}
