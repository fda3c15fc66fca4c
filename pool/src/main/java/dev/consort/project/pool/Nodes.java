package dev.consort.project.pool;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.project.catalog.CacheJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Names a query's nodes after their definitions, so that every query calls a result the same. */
final class Nodes {
  private static final int DIGITS = 32;
  private static final int SHOWN_DIGITS = 6;

  private record Definition(Node node) {}

  private Nodes() {}

  /** Each node must come after the others that it reads. */
  static List<Node> named(List<Node> nodes) {
    Map<String, String> names = new HashMap<>();
    List<Node> named = new ArrayList<>();
    for (Node node : nodes) {
      // A name cannot follow from itself, so a recursive node first reads itself under none.
      names.put(node.name(), "");
      String name = named(renamed(node, names)).name();
      names.put(node.name(), name);
      named.add(renamed(node, names).meaning().named(name).withRole(NodeRole.RESULT));
    }
    return named;
  }

  private static Node renamed(Node node, Map<String, String> names) {
    return node.mapTables(read -> Table.rows(names.getOrDefault(read.node(), read.node())));
  }

  static boolean isRecursive(Node node) {
    return node.reads().contains(node.name());
  }

  static Node named(Node node) {
    Node bare = node.meaning().named("");
    String digest = Digests.of(CacheJson.write(new Definition(bare)));
    return bare.named("#" + digest.substring(0, DIGITS)).withRole(NodeRole.RESULT);
  }

  /** A query's node by the start of its name, and a program's by its relation. */
  static String shown(Node node) {
    return node.role().equals(NodeRole.RESULT)
        ? node.name().substring(0, 1 + SHOWN_DIGITS)
        : node.owner();
  }

  static String kind(Node node) {
    if (node instanceof Node.Aggregate) {
      return "summary";
    }
    if (node instanceof Node.Distinct) {
      return isRecursive(node) ? "recursion" : "distinct";
    }
    if (node instanceof Node.Window) {
      return "window";
    }
    return node instanceof Node.Top ? "top" : "rows";
  }
}
