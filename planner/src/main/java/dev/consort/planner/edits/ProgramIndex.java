package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** An index of a program, and of who reads what in it and in the one that it replaces. */
final class ProgramIndex {
  private final List<Stratum> strata;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Integer> turns = new HashMap<>();
  private final Map<String, Set<String>> readers = new HashMap<>();

  ProgramIndex(List<Stratum> strata, Collection<Node> stored) {
    this.strata = strata;
    for (int turn = 0; turn < strata.size(); turn++) {
      for (Node node : strata.get(turn).nodes()) {
        nodes.put(node.name(), node);
        turns.put(node.name(), turn);
        index(node);
      }
    }
    stored.forEach(this::index);
  }

  private void index(Node node) {
    node.reads()
        .forEach(read -> readers.computeIfAbsent(read, unused -> new TreeSet<>()).add(node.name()));
  }

  boolean defines(String name) {
    return nodes.containsKey(name);
  }

  Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  Stratum stratum(String name) {
    return strata.get(turnOf(name));
  }

  /** A node that is no part of the program, such as a query's, comes after all that are. */
  int turnOf(String name) {
    return turns.getOrDefault(name, strata.size());
  }

  Set<String> readers(String name) {
    return readers.getOrDefault(name, Set.of());
  }
}
