package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.sync.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes of a lowered program are to its users. */
final class Roles {

  final Program program;

  /** Each after all that it reads. */
  final Map<String, Node> nodes;

  private final Map<String, Relation> relations = new HashMap<>();

  private final Set<String> recursive = new HashSet<>();

  Roles(Program program) {
    this.program = program;
    this.nodes = program.nodes();
    program.strata().stream()
        .filter(Stratum.Fixpoint.class::isInstance)
        .forEach(cycle -> recursive.addAll(cycle.names()));
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
  }

  Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  /** The relation that a node holds, or is a hidden part of. */
  Relation relation(String node) {
    return Objects.requireNonNull(relations.get(node(node).owner()), node);
  }

  /** Whether a node's rows are rows of its relation, as a proof shows them. */
  boolean holdsRows(String node) {
    return kind(node) == NodeRole.Kind.NAMED
        || kind(node) == NodeRole.Kind.DERIVED
        || kind(node) == NodeRole.Kind.PRESENT
        || node(node).role().servesEqualities()
        || node(node).role().isWhatTrustLeaves();
  }

  /** Whether the row that one node reads of another is a step of a proof, and not plumbing. */
  boolean isPremise(String reader, String read) {
    boolean isSameRow =
        kind(reader) == NodeRole.Kind.FILTERED
            || kind(reader) == NodeRole.Kind.PRESENT
            || node(read).role().equals(NodeRole.Kind.DERIVED.in(reader));
    return holdsRows(read) && !isSameRow && !isPassedOn(reader, read);
  }

  /** Whether a node takes its relation's rows from another, for equalities and by no rule. */
  boolean isPassedOn(String reader, String read) {
    return (node(reader).role().servesEqualities() || node(read).role().servesEqualities())
        && node(reader).owner().equals(node(read).owner())
        && node(reader).input().stream()
            .anyMatch(
                term -> !term.origin().place().isKnown() && term.atoms().contains(Atom.scan(read)));
  }

  /** Whether a node's rows can derive each other with no row between them that users know. */
  boolean isHiddenRecursion(String node) {
    return node(node).role().replacesUnknowns()
        || (kind(node) == NodeRole.Kind.STEP && recursive.contains(node));
  }

  /** Whether users wrote the absence, and not a rewrite that filters rows. */
  boolean isNegation(Atom.Absent absent) {
    NodeRole.Kind kind = kind(absent.table().node());
    return kind != NodeRole.Kind.REJECTED
        && kind != NodeRole.Kind.KEY
        && kind != NodeRole.Kind.MERGEABLE
        && kind != NodeRole.Kind.CLASSES
        && kind != NodeRole.Kind.REPLACEMENTS
        && kind != NodeRole.Kind.CONFIRMED;
  }

  /** What the rows of a node that reads no other are. */
  Explanation.Kind leafKind(String node) {
    return switch (kind(node)) {
      case FACTS -> Explanation.Kind.FACT;
      case ACCEPTED -> Explanation.Kind.ACCEPTED;
      default -> Explanation.Kind.SOURCE;
    };
  }

  /** The nodes that a relation's rules read in place of another, since a peer is distrusted. */
  Stream<String> trustedParts(Relation read, Relation reader) {
    return nodes.values().stream()
        .filter(node -> node.owner().equals(reader.node()) && !node.role().servesReaders())
        .flatMap(node -> node.reads().stream())
        .filter(
            part -> node(part).role().isWhatTrustLeaves() && node(part).owner().equals(read.node()))
        .distinct();
  }

  /** The peer that a source is {@code by}, if any, and then the project that declares it. */
  List<String> peers(Relation source) {
    String owner = owner(source);
    return Stream.of(program.governance().providers().getOrDefault(source.node(), owner), owner)
        .distinct()
        .toList();
  }

  String owner(Relation relation) {
    String peer = Relation.peerOf(relation.node());
    return peer.isEmpty() ? program.governance().self() : peer;
  }

  /** A stored row of a node that holds a relation's rows, with or without marks. */
  Fact fact(String node, List<@Nullable Object> stored) {
    Relation relation = relation(node);
    if (isHiddenRecursion(node)) {
      return new Fact("step of " + relation.name(), stored);
    }
    return new Fact(relation.name(), relation.spelt(Values.visible(relation, stored.toArray())));
  }

  /** The relations that a hidden node is computed from, or the one that a node holds. */
  Stream<String> namesBehind(String node) {
    return holdsRows(node) || node(node) instanceof Node.Source
        ? Stream.of(relation(node).name())
        : node(node).reads().stream().flatMap(this::namesBehind).distinct();
  }

  /** A node, and those whose rows its derivations can use, directly or not. */
  Set<String> premisesOf(String node) {
    Set<String> seen = new TreeSet<>(Set.of(node));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      ProofTerm.of(node(pending.remove()), this)
          .forEach(
              branch -> branch.scans().values().stream().filter(seen::add).forEach(pending::add));
    }
    return seen;
  }

  /** The relations that a node is computed from, directly or not. */
  Stream<Relation> upstream(String node) {
    Set<String> seen = new LinkedHashSet<>(List.of(node));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      node(pending.remove()).reads().stream().filter(seen::add).forEach(pending::add);
    }
    return seen.stream().map(this::relation).distinct();
  }

  NodeRole.Kind kind(String node) {
    return node(node).role().kind();
  }
}
