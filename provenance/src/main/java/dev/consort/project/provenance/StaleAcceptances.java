package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Relation;
import dev.consort.project.RecordedDecision;
import dev.consort.project.sync.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the accepted rows of one relation that no source supports: every derivation of such a row
 * needs the acceptance itself. That includes a row which peers have only copied back. A derivation
 * that a policy bars does count, since overruling a policy is one use of an acceptance. So do
 * candidates that would merge into the row.
 */
final class StaleAcceptances {
  /** Past this, the rows that are left unread count as supported. */
  private static final int MOST_BINDINGS = 500_000;

  private final Roles roles;
  private final Relation relation;
  private final Walk walk;
  private final Merges merges;

  /** The relation's accepted rows, here and as this project has published them. */
  private final Set<String> acceptances;

  StaleAcceptances(Reader reader, Relation relation) {
    this.roles = reader.roles;
    this.relation = relation;
    this.merges = new Merges(reader);
    this.walk = new Walk(reader, new Walk.Limits(MOST_BINDINGS, MOST_BINDINGS, null));
    String published = roles.program.governance().self() + "." + relation.node();
    this.acceptances =
        Set.of(
            NodeRole.Kind.ACCEPTED.nameIn(relation.node()),
            NodeRole.Kind.ACCEPTED.nameIn(published));
  }

  /** Of at least one acceptance. */
  List<RecordedDecision> among(List<RecordedDecision> accepted) {
    Map<RecordedDecision, Vertex> roots = new LinkedHashMap<>();
    for (RecordedDecision each : accepted) {
      roots.put(
          each,
          walk.vertex(
              relation.node(),
              Values.stored(relation, new ArrayList<>(each.pattern().values().values()))));
    }
    walk.expand(withoutPolicies());
    Map<String, Boolean> mayNeedOne = new HashMap<>();
    walk.expandWithin(
        node ->
            !acceptances.contains(node)
                && mayNeedOne.computeIfAbsent(
                    node, unused -> !Collections.disjoint(roles.premisesOf(node), acceptances)));

    // Most rows need no acceptance at all, which one pass finds for all of them.
    Set<Vertex> unaided =
        derivable(walk.vertices(), Set.of(), leaf -> acceptances.contains(leaf.node));
    roots
        .values()
        .removeIf(
            root ->
                derivable(
                        behind(root, unaided),
                        unaided,
                        leaf -> acceptances.contains(leaf.node) && isSameRow(leaf, root))
                    .contains(root));
    roots.values().removeIf(root -> merges.wouldGive(Pattern.of(relation, root.row)));
    return List.copyOf(roots.keySet());
  }

  /** The relation's node, with the terms that it would have if nothing were barred. */
  private Node withoutPolicies() {
    Node node = roles.node(relation.node());
    List<Term> terms = new ArrayList<>(node.input());
    if (relation.kind() == Relation.Kind.RELATION) {
      terms.addAll(roles.program.governance().written().getOrDefault(node.name(), List.of()));
    } else {
      terms.add(Term.copying(Atom.scan(NodeRole.Kind.GIVEN.nameIn(node.name())), node.types()));
    }
    return node.withInput(terms);
  }

  /** The published copy names unknowns after this project, so those are not compared. */
  private boolean isSameRow(Vertex one, Vertex other) {
    int width = relation.columns().size();
    return one.row.size() >= width && one.row.subList(0, width).equals(other.row.subList(0, width));
  }

  /** A row and those behind it, down to the first that are known to be derivable. */
  private static List<Vertex> behind(Vertex root, Set<Vertex> known) {
    Set<Vertex> seen = new LinkedHashSet<>(List.of(root));
    for (Deque<Vertex> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      Vertex vertex = pending.remove();
      if (!known.contains(vertex)) {
        vertex.ways.forEach(way -> way.inputs().stream().filter(seen::add).forEach(pending::add));
      }
    }
    return List.copyOf(seen);
  }

  /** Those of some rows that have a derivation without the banned ones. */
  private static Set<Vertex> derivable(
      List<Vertex> vertices, Set<Vertex> known, Predicate<Vertex> isBanned) {
    Readiness readiness =
        new Readiness(vertices, vertex -> known.contains(vertex) ? List.of() : vertex.ways);
    Deque<Vertex> ready = new ArrayDeque<>();
    readiness.start((vertex, way) -> ready.add(vertex));
    vertices.stream()
        .filter(vertex -> known.contains(vertex) || !vertex.isExpanded || vertex.isCut)
        .forEach(ready::add);
    Set<Vertex> found = new HashSet<>();
    while (!ready.isEmpty()) {
      Vertex next = ready.remove();
      if (!isBanned.test(next) && found.add(next)) {
        readiness.finish(next, (vertex, way) -> ready.add(vertex));
      }
    }
    return found;
  }
}
