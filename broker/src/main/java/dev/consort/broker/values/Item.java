package dev.consort.broker.values;

import dev.consort.broker.message.NodeName;
import java.util.List;
import java.util.Map;

/** One member of a sequence. */
public sealed interface Item
    permits Item.Node, Item.NewAttribute, Item.NewMap, Item.NewArray, NewElement, Atomic {
  /** A node of the message. */
  record Node(int id) implements Item {}

  /** An attribute made by a constructor. */
  record NewAttribute(NodeName name, String value) implements Item {}

  /** A map, which can only be a part of a result in JSON. Its keys are in the order written. */
  record NewMap(Map<String, List<Item>> entries) implements Item {}

  /** An array, which can only be a part of a result in JSON. */
  record NewArray(List<List<Item>> members) implements Item {}
}
