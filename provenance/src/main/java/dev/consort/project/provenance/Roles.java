package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.sync.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes of a lowered program are to its users. */
final class Roles {
  private static final String FACTS = "#facts";
  private static final String CONFIRMED = "#confirmed";

  final Program program;

  /** Each after all that it reads. */
  final Map<String, Node> nodes;

  private final Map<String, Relation> relations = new HashMap<>();

  Roles(Program program) {
    this.program = program;
    this.nodes = program.nodes();
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
  }

  Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  /** The relation that a node holds, or is a hidden part of. */
  Relation relation(String node) {
    return Objects.requireNonNull(relations.get(Node.ownerOf(node)), node);
  }

  /** Whether the row that one node reads of another is a step of a proof, and not plumbing. */
  boolean isPremise(String reader, String read) {
    if (reader.contains(Governance.TRUSTED + "_") && !suffix(reader).contains("#by")) {
      return false;
    }
    String suffix = suffix(read);
    return suffix.isEmpty()
        || suffix.equals(Governance.TRUSTED)
        || suffix.equals(Governance.SHUNNED)
        || (suffix.equals(Governance.DERIVED) && !read.equals(reader + suffix));
  }

  /** Whether users wrote the absence, and not a rewrite that filters rows. */
  static boolean isNegation(Atom.Absent absent) {
    return Stream.of("#rejected", Governance.KEY, CONFIRMED)
        .noneMatch(suffix(absent.table().node())::startsWith);
  }

  /** Whether it keeps an acceptance from adding a copy of a row that a source has already. */
  static boolean isConfirmation(Atom.Absent absent) {
    return suffix(absent.table().node()).equals(CONFIRMED);
  }

  /** What the rows of a node that reads no other are. */
  static Explanation.Kind leafKind(String node) {
    return switch (suffix(node)) {
      case FACTS -> Explanation.Kind.FACT;
      case Governance.ACCEPTED -> Explanation.Kind.ACCEPTED;
      default -> Explanation.Kind.SOURCE;
    };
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
    return new Fact(relation.name(), Values.visible(relation, stored.toArray()));
  }

  /** The relations that a hidden node is computed from, or the one that a node holds. */
  Stream<String> namesBehind(String node) {
    return isPremise("", node) || node(node) instanceof Node.Source
        ? Stream.of(relation(node).name())
        : node(node).reads().stream().flatMap(this::namesBehind).distinct();
  }

  /** The relations that a node is computed from, directly or not. */
  Stream<Relation> upstream(String node) {
    Set<String> seen = new LinkedHashSet<>(List.of(node));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      node(pending.remove()).reads().stream().filter(seen::add).forEach(pending::add);
    }
    return seen.stream().map(this::relation).distinct();
  }

  /** The part of a relation that one peer trusts plays the same roles as the relation itself. */
  private static String suffix(String node) {
    String suffix = node.substring(Node.ownerOf(node).length());
    return suffix.startsWith(Governance.TRUSTED + "_")
        ? suffix.replaceFirst("#[^#]*(#cycle)?", "")
        : suffix;
  }
}
