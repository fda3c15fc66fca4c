package dev.consort.broker.paths;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The axes that the automaton does not follow. Each is walked from one node at a time. */
public enum NodeAxis {
  SELF,
  PARENT,
  ANCESTOR,
  ANCESTOR_OR_SELF,
  DESCENDANT_OR_SELF,
  FOLLOWING_SIBLING,
  PRECEDING_SIBLING;

  public static @Nullable NodeAxis named(String name) {
    return Stream.of(values())
        .filter(axis -> axis.toString().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** Whether it may give several nodes against the document's order. */
  public boolean isReverse() {
    return this == ANCESTOR || this == ANCESTOR_OR_SELF || this == PRECEDING_SIBLING;
  }

  /** The first node on the axis, or -1. */
  public int first(Message message, int start) {
    return switch (this) {
      case SELF, ANCESTOR_OR_SELF, DESCENDANT_OR_SELF -> start;
      case PARENT -> message.parent(start);
      case ANCESTOR, FOLLOWING_SIBLING, PRECEDING_SIBLING -> next(message, start, start);
    };
  }

  /** The node after one on the axis, or -1. */
  public int next(Message message, int start, int node) {
    int parent = message.parent(node);
    boolean hasSiblings = parent >= 0 && message.kind(node) != NodeKind.ATTRIBUTE;
    return switch (this) {
      case SELF, PARENT -> -1;
      case ANCESTOR, ANCESTOR_OR_SELF -> parent;
      case DESCENDANT_OR_SELF ->
          message.firstChild(node) < message.end(start) ? message.firstChild(node) : -1;
      case FOLLOWING_SIBLING ->
          hasSiblings && message.end(node) < message.end(parent) ? message.end(node) : -1;
      case PRECEDING_SIBLING -> hasSiblings ? before(message, node) : -1;
    };
  }

  private static int before(Message message, int node) {
    int sibling = node - 1;
    while (message.depth(sibling) > message.depth(node)) {
      sibling = message.parent(sibling);
    }
    return sibling == message.parent(node) || message.kind(sibling) == NodeKind.ATTRIBUTE
        ? -1
        : sibling;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
