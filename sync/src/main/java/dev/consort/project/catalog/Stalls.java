package dev.consort.project.catalog;

import dev.consort.algebra.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that is stalled. It is part of the state's head, so a write reads nothing more to learn of
 * it.
 *
 * @param sources by their relations' nodes. What reads one goes on, over its last rows
 * @param nodes the derived ones. Whatever reads one is among them
 */
public record Stalls(Map<String, Stall> sources, Map<String, Stall> nodes) {
  public static final Stalls NONE = new Stalls(Map.of(), Map.of());

  /** Among the sources, the clock that {@code now()} reads. */
  public static final String CLOCK = "#clock";

  public boolean isEmpty() {
    return sources.isEmpty() && nodes.isEmpty();
  }

  /** The node whose fault stalls this one. It may be the same. */
  public static String origin(String node, Map<String, Stall> stalled, Map<String, Node> nodes) {
    Set<String> seen = new HashSet<>(List.of(node));
    for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      String name = next.remove();
      if (Objects.requireNonNull(stalled.get(name), name).hasCause()) {
        return name;
      }
      Objects.requireNonNull(nodes.get(name), name).reads().stream()
          .filter(read -> stalled.containsKey(read) && seen.add(read))
          .forEach(next::add);
    }
    throw new IllegalStateException(node + " is stalled without a cause");
  }

  Object tree() {
    return StoredJson.object("sources", tree(sources), "nodes", tree(nodes));
  }

  static Stalls of(StoredJson json) {
    return new Stalls(json.get("sources").map(Stall::of), json.get("nodes").map(Stall::of));
  }

  private static Object tree(Map<String, Stall> stalls) {
    Map<String, Object> trees = new TreeMap<>();
    stalls.forEach((name, stall) -> trees.put(name, stall.tree()));
    return trees;
  }
}
