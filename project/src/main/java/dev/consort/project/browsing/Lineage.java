package dev.consort.project.browsing;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What each relation of a program is made from. Hidden nodes count as their relations' parts. */
public final class Lineage {
  private final Program program;
  private final Map<String, Relation> relations = new HashMap<>();
  private final Map<String, Set<String>> reads = new HashMap<>();
  private final Set<String> recursive = new HashSet<>();

  public Lineage(Program program) {
    this.program = program;
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
    Map<String, Node> nodes = program.nodes();
    for (Stratum stratum : program.strata()) {
      for (Node node : stratum.nodes()) {
        String whole = node.owner();
        node.reads().stream()
            .map(read -> Objects.requireNonNull(nodes.get(read)).owner())
            .filter(read -> !read.equals(whole))
            .forEach(readBy(whole)::add);
        // Merging the rows of a key is a recursion too, but not one that the user wrote.
        if (!(stratum instanceof Stratum.Single) && !node.role().settlesKeys()) {
          recursive.add(whole);
        }
      }
    }
  }

  /** The other relations that it reads directly, in order of name. */
  public List<Relation> reads(Relation relation) {
    return readBy(relation.node()).stream().map(this::relation).toList();
  }

  /** Whether it depends on itself, directly or not. */
  public boolean isRecursive(Relation relation) {
    return recursive.contains(relation.node());
  }

  /** The project that defines it. */
  public String owner(Relation relation) {
    String peer = Relation.peerOf(relation.node());
    return peer.isEmpty() ? program.governance().self() : peer;
  }

  /** All who define or provide it, or anything that it is made from. */
  public List<String> peers(Relation relation) {
    Set<String> peers = new TreeSet<>();
    Set<String> seen = new HashSet<>(Set.of(relation.node()));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      String node = pending.remove();
      String owner = owner(relation(node));
      peers.add(owner);
      peers.add(program.governance().providers().getOrDefault(node, owner));
      readBy(node).stream().filter(seen::add).forEach(pending::add);
    }
    return List.copyOf(peers);
  }

  private Set<String> readBy(String node) {
    return reads.computeIfAbsent(node, unused -> new TreeSet<>());
  }

  private Relation relation(String node) {
    return Objects.requireNonNull(relations.get(node), node);
  }
}
