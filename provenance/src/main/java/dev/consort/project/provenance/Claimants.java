package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Conflict;
import dev.consort.project.Decision;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds who first claimed the sides of conflicts: the providers of the rows that their derivations
 * start from. A derivation is passed over if another needs only some of its providers, so a peer
 * who copies a row, or maps it through a table of its own, is no claimant.
 */
final class Claimants {
  /** The conflicts whose derivations are read together. */
  private static final int BATCH = 2000;

  /** Past this, a row counts as claimed by all whom it could come from. */
  private static final int MOST_BINDINGS = 500_000;

  /** Who supplies a row at which derivations end. */
  private record Giver(String peer, boolean onlyAccepts) {}

  private final Reader reader;
  private final Roles roles;
  private final Map<String, Set<Giver>> possible = new HashMap<>();

  Claimants(Reader reader) {
    this.reader = reader;
    this.roles = reader.roles;
  }

  /** Conflicts of one key, with each side's claimants and acceptance. */
  List<Conflict> named(Governance.Key key, List<Conflict> conflicts) {
    List<Conflict> named = new ArrayList<>();
    for (int start = 0; start < conflicts.size(); start += BATCH) {
      named.addAll(batch(key, conflicts.subList(start, Math.min(conflicts.size(), start + BATCH))));
    }
    return named;
  }

  private List<Conflict> batch(Governance.Key key, List<Conflict> conflicts) {
    Relation relation = conflicts.get(0).relation();
    Walk walk = new Walk(reader, new Walk.Limits(MOST_BINDINGS, MOST_BINDINGS, null));
    Map<Conflict.Side, Vertex> roots = new HashMap<>();
    conflicts.stream()
        .flatMap(conflict -> conflict.sides().stream())
        .forEach(
            side -> roots.put(side, walk.vertex(key.lost(), Values.stored(relation, side.row()))));
    // No node holds just the sides, so one of the same columns stands in for it.
    Node sides =
        roles
            .node(key.lost())
            .withInput(List.of(Term.copying(Atom.scan(key.candidates()), relation.storedTypes())));
    walk.expand(sides);
    walk.expandWithin(
        node -> possible(node).size() > 1 && !ProofTerm.needsAllBindings(roles.node(node)));
    Map<Vertex, Set<Set<Giver>>> least = leastGivers(walk);
    return conflicts.stream()
        .map(
            conflict ->
                new Conflict(
                    relation,
                    conflict.key(),
                    conflict.isOpen(),
                    conflict.sides().stream()
                        .map(
                            side ->
                                named(
                                    side, relation, least.getOrDefault(roots.get(side), Set.of())))
                        .toList()))
        .toList();
  }

  private Conflict.Side named(Conflict.Side side, Relation relation, Set<Set<Giver>> ways) {
    List<Set<Giver>> unaided =
        ways.stream().filter(way -> way.stream().noneMatch(Giver::onlyAccepts)).toList();
    List<String> peers =
        (unaided.isEmpty() ? ways : unaided)
            .stream().flatMap(Set::stream).map(Giver::peer).distinct().sorted().toList();
    boolean isAcceptedHere =
        side.standing() == Conflict.Standing.ACCEPTED && Relation.peerOf(relation.node()).isEmpty();
    return new Conflict.Side(
        side.row(),
        side.standing(),
        side.peers(),
        peers.isEmpty() ? List.of(roles.owner(relation)) : peers,
        isAcceptedHere
            ? reader.decision(
                Decision.Verdict.ACCEPT, Pattern.of(relation, Values.stored(relation, side.row())))
            : null);
  }

  /** Per row, the sets of givers that are enough to derive it and hold no smaller such set. */
  private Map<Vertex, Set<Set<Giver>>> leastGivers(Walk walk) {
    Map<Vertex, Set<Set<Giver>>> least = new HashMap<>();
    Readiness uses = new Readiness(walk.vertices(), vertex -> vertex.ways);
    List<Vertex> leavesFirst = new ArrayList<>(walk.vertices());
    Collections.reverse(leavesFirst);
    Set<Vertex> pending = new LinkedHashSet<>(leavesFirst);
    while (!pending.isEmpty()) {
      Vertex vertex = pending.iterator().next();
      pending.remove(vertex);
      Set<Set<Giver>> sets =
          vertex.isExpanded && !vertex.isCut
              ? minimal(vertex.ways.stream().flatMap(way -> combined(way, least).stream()))
              : Set.of(possible(vertex.node));
      if (!sets.equals(least.put(vertex, sets))) {
        uses.readers(vertex).forEach(pending::add);
      }
    }
    return least;
  }

  private static Set<Set<Giver>> combined(Vertex.Way way, Map<Vertex, Set<Set<Giver>>> least) {
    Set<Set<Giver>> sets = Set.of(Set.of());
    for (Vertex input : way.inputs()) {
      Set<Set<Giver>> below = least.getOrDefault(input, Set.of());
      sets =
          minimal(
              sets.stream()
                  .flatMap(
                      left ->
                          below.stream()
                              .map(
                                  right ->
                                      Stream.concat(left.stream(), right.stream())
                                          .collect(Collectors.toSet()))));
    }
    return sets;
  }

  private static Set<Set<Giver>> minimal(Stream<Set<Giver>> sets) {
    Set<Set<Giver>> all = sets.collect(Collectors.toSet());
    return all.stream()
        .filter(
            set ->
                all.stream()
                    .noneMatch(other -> other.size() < set.size() && set.containsAll(other)))
        .collect(Collectors.toSet());
  }

  /** All whom a node's rows could come from. */
  private Set<Giver> possible(String node) {
    return possible.computeIfAbsent(
        node,
        unused ->
            roles.premisesOf(node).stream()
                .filter(each -> roles.node(each) instanceof Node.Source)
                .map(this::giver)
                .collect(Collectors.toSet()));
  }

  private Giver giver(String source) {
    Relation relation = roles.relation(source);
    Explanation.Kind kind = roles.leafKind(source);
    return new Giver(
        kind == Explanation.Kind.SOURCE ? roles.peers(relation).get(0) : roles.owner(relation),
        kind == Explanation.Kind.ACCEPTED);
  }
}
