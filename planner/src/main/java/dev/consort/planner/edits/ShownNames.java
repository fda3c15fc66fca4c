package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What plans call nodes. A hidden one goes by its relation and its role, as in {@code
 * sales@groups}, with a number if the relation has several such.
 */
final class ShownNames {
  private final Map<String, Node> nodes = new TreeMap<>();
  private final Map<String, List<String>> hiddenByTitle = new HashMap<>();

  /** Of two nodes with one name, the later counts. */
  ShownNames(Stream<Node> known) {
    known.forEach(node -> nodes.put(node.name(), node));
    for (Node node : nodes.values()) {
      if (node.isHidden()) {
        hiddenByTitle.computeIfAbsent(title(node), unused -> new ArrayList<>()).add(node.name());
      }
    }
  }

  String of(String name) {
    Node node = nodes.get(name);
    if (node == null || !node.isHidden()) {
      return node == null ? "result" : name;
    }
    List<String> alike = hiddenByTitle.getOrDefault(title(node), List.of());
    return title(node) + (alike.size() == 1 ? "" : alike.indexOf(name) + 1);
  }

  private static String title(Node node) {
    NodeRole.Kind kind = node.role().kind();
    boolean isSummary = kind == NodeRole.Kind.STEP && node instanceof Node.Aggregate;
    return node.owner() + "@" + (isSummary ? "groups" : kind.name().toLowerCase(Locale.ROOT));
  }
}
