package dev.consort.broker.values;

import dev.consort.broker.message.NodeName;

/** One member of a sequence. */
public sealed interface Item permits Item.Node, Item.NewAttribute, NewElement, Atomic {
  /** A node of the message. */
  record Node(int id) implements Item {}

  /** An attribute made by a constructor. */
  record NewAttribute(NodeName name, String value) implements Item {}
}
