package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * {@code distrust bob.}: an author's rules and views read, in place of a source or of another
 * author's relation, the part of it that does not rest on bob. The author's own relations are made
 * from those parts, and need no filter.
 *
 * <pre>
 * r(X) :- his(X), alice.a(X).    r(X) :- his#trusted(X), alice.a#trusted(X).
 *                                his#trusted(X) :- his#accepted(X).
 *                                alice.a#trusted(X) :- alice.a(X), barred if it rests on bob.
 * </pre>
 */
final class Shunning {
  final Map<String, Node> nodes = new TreeMap<>();
  final List<Bar> bars = new ArrayList<>();

  /** The filtered parts of relations, which are governed as relations are. */
  final Map<String, Relation> parts = new TreeMap<>();

  private final Map<String, Node> written;
  private final Map<String, Relation> relations;

  private final Policies policies;
  private final Reliance reliance;
  private final KeyedCycles cycles;
  private final Set<String> withAccepts;

  Shunning(
      Program program,
      Map<String, Relation> relations,
      Policies policies,
      Reliance reliance,
      KeyedCycles cycles) {
    this.cycles = cycles;
    this.written = program.nodes();
    this.relations = relations;

    this.policies = policies;
    this.reliance = reliance;
    this.withAccepts = policies.withAccepts();
    for (Node node : written.values()) {
      if (!isProjection(node.name())) {
        nodes.put(node.name(), redirected(node, policies.authorOf(node.name())));
      }
    }
  }

  /** A node's terms as they were written, except that negations see what they really see. */
  List<Term> negatingOnlyTheTrusted(Node node) {
    List<Term> redirected = Objects.requireNonNull(nodes.get(node.name())).input();
    List<Term> terms = new ArrayList<>();
    for (Term term : node.input()) {
      List<Atom> atoms = redirected.get(terms.size()).atoms();
      Term mixed = term;
      for (int atom = 0; atom < atoms.size(); atom++) {
        mixed =
            atoms.get(atom) instanceof Atom.Absent ? mixed.withAtom(atom, atoms.get(atom)) : mixed;
      }
      terms.add(mixed);
    }
    return terms;
  }

  private Node redirected(Node node, String author) {
    return node.withInput(
        node.input().stream()
            .map(
                term ->
                    term.mapTables(
                        table -> Table.rows(entering(table.node(), node.name(), author))))
            .toList());
  }

  /** The node that one of an author's nodes reads in place of this one. */
  private String entering(String node, String reader, String author) {
    Relation relation = relations.get(node);
    Set<String> shunned = policies.shunned().getOrDefault(author, Set.of());
    if (relation == null) {
      return isProjection(node) ? projection(node, author) : node;
    }
    if (relation.kind() == Relation.Kind.SOURCE) {
      return source(relation, shunned);
    }
    List<Ground> barred =
        reliance.possiblePeers(node).stream()
            .filter(peer -> shunned.contains(peer.name()))
            .toList();
    if (barred.isEmpty() || policies.authorOf(node).equals(author)) {
      return node;
    }
    // The rules of a cycle read rows that yield, and other readers do not.
    boolean isInCycle = cycles.areTogether(reader, node);
    String part = NodeRole.Kind.FILTERED.nameIn(node) + author + (isInCycle ? "#cycle" : "");
    if (isInCycle) {
      cycles.addPart(part, node);
    }
    if (parts.put(
            part,
            new Relation(
                part, relation.kind(), relation.columns(), relation.unknowns(), relation.place()))
        == null) {
      nodes.put(
          part,
          new Node.Distinct(
              part,
              NodeRole.Kind.FILTERED.in(node),
              relation.storedTypes(),
              List.of(Term.copying(Atom.scan(node), relation.storedTypes()))));
      barred.forEach(peer -> bars.add(new Bar(part, peer, List.of(), Place.NOWHERE)));
    }
    return part;
  }

  private String source(Relation source, Set<String> shunned) {
    String node = source.node();
    boolean losesAll = shunned.contains(policies.peerOf(node));
    if (!losesAll && !shunned.contains(policies.providers().getOrDefault(node, ""))) {
      return node;
    }
    NodeRole.Kind kind = losesAll ? NodeRole.Kind.SHUNNED : NodeRole.Kind.TRUSTED;
    String part = kind.nameIn(node);
    List<Term> left =
        losesAll || !withAccepts.contains(node)
            ? List.of()
            : List.of(
                Term.copying(Atom.scan(NodeRole.Kind.ACCEPTED.nameIn(node)), source.storedTypes()));
    nodes.put(part, new Node.Bag(part, kind.in(node), source.storedTypes(), left));
    return part;
  }

  /** Authors share a negation's projection, unless they trust what it reads differently. */
  private String projection(String name, String author) {
    Node shared = Objects.requireNonNull(written.get(name));
    Node own = redirected(shared, author);
    String chosen = own.equals(shared) ? name : name + "_trusted_" + author;
    nodes.put(chosen, own.named(chosen));
    return chosen;
  }

  private boolean isProjection(String node) {
    return Objects.requireNonNull(written.get(node)).role().kind() == NodeRole.Kind.LOOKUP;
  }
}
