package dev.consort.broker.message;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Fills the arrays of one {@link Message}, in document order. */
final class MessageBuilder {
  private static final int CHARACTERS_PER_NODE = 12;
  private static final int FEWEST_NODES = 64;
  private static final int SMALL = 1 << 14;

  int size;
  long characters;
  NodeKind[] kinds;
  NodeName[] names;
  int[] parents;
  int[] ends;
  int[] depths;
  int[] textStarts;
  int[] lines;
  Namespaces[] scopes;
  @Nullable String[] values;
  char[] text;

  private int textLength;
  private int open = -1;
  private int depth = -1;

  /** Starts with room for a message of about this many characters. */
  MessageBuilder(long expected) {
    int capacity = (int) Math.min(SMALL, FEWEST_NODES + expected / CHARACTERS_PER_NODE);
    kinds = new NodeKind[capacity];
    names = new NodeName[capacity];
    parents = new int[capacity];
    ends = new int[capacity];
    depths = new int[capacity];
    textStarts = new int[capacity];
    lines = new int[capacity];
    scopes = new Namespaces[capacity];
    values = new String[capacity];
    text = new char[3 * capacity];
    open = add(NodeKind.DOCUMENT, NodeName.NONE);
    depth = 0;
    scopes[open] = Namespaces.NONE;
  }

  /** The number of open elements. */
  int depth() {
    return depth;
  }

  void startElement(NodeName name, Namespaces scope, int line) {
    open = add(NodeKind.ELEMENT, name);
    depth++;
    scopes[open] = scope;
    lines[open] = line;
    characters += name.local().length() + "</>".length();
  }

  void endElement() {
    ends[open] = size;
    open = parents[open];
    depth--;
  }

  /** Adds an attribute, a comment or a processing instruction. */
  void leaf(NodeKind kind, NodeName name, String value) {
    int node = add(kind, name);
    values[node] = value;
    characters += name.local().length() + value.length() + " =''".length();
  }

  /** Adds text, joining it to text just before: CDATA and entities do not split a text node. */
  void text(char[] source, int start, int length) {
    if (length == 0) {
      return;
    }
    if (kinds[size - 1] != NodeKind.TEXT || parents[size - 1] != open) {
      add(NodeKind.TEXT, NodeName.NONE);
    }
    if (textLength + length > text.length) {
      text = Arrays.copyOf(text, Math.max(textLength + length, larger(text.length)));
    }
    System.arraycopy(source, start, text, textLength, length);
    textLength += length;
    characters += length;
  }

  Message build() {
    ends[0] = size;
    textStarts[size] = textLength;
    return new Message(this);
  }

  private int add(NodeKind kind, NodeName name) {
    if (size + 1 == kinds.length) {
      grow();
    }
    kinds[size] = kind;
    names[size] = name;
    parents[size] = open;
    ends[size] = size + 1;
    depths[size] = depth + 1;
    textStarts[size] = textLength;
    return size++;
  }

  private void grow() {
    int capacity = larger(kinds.length);
    kinds = Arrays.copyOf(kinds, capacity);
    names = Arrays.copyOf(names, capacity);
    parents = Arrays.copyOf(parents, capacity);
    ends = Arrays.copyOf(ends, capacity);
    depths = Arrays.copyOf(depths, capacity);
    textStarts = Arrays.copyOf(textStarts, capacity);
    lines = Arrays.copyOf(lines, capacity);
    scopes = Arrays.copyOf(scopes, capacity);
    values = Arrays.copyOf(values, capacity);
  }

  private static int larger(int capacity) {
    return capacity < SMALL ? capacity * 3 : capacity + capacity / 2;
  }
}
