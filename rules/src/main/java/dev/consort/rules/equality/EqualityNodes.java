package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The nodes of a program while its equalities are written into it. */
final class EqualityNodes {
  final Map<String, Node> nodes = new TreeMap<>();

  /** The hidden nodes that trust is to treat as relations are among them. */
  final Map<String, Relation> relations = new TreeMap<>();

  EqualityNodes(Program program) {
    nodes.putAll(program.nodes());
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
  }

  Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  Relation relation(String name) {
    return Objects.requireNonNull(relations.get(name), name);
  }

  /** Whether it is a set that rules define. */
  boolean isRelation(String name) {
    return relations.containsKey(name) && relation(name).kind() == Relation.Kind.RELATION;
  }

  void put(Node node) {
    nodes.put(node.name(), node);
  }

  /** Adds a hidden relation with the columns of another. */
  void putLike(String model, String name, NodeRole.Kind kind, List<Term> terms) {
    putLike(relation(model), name, kind.in(node(model).owner()), terms);
  }

  void putLike(Relation like, String name, NodeRole role, List<Term> terms) {
    relations.put(
        name, new Relation(name, like.kind(), like.columns(), like.unknowns(), like.place()));
    put(new Node.Distinct(name, role, like.storedTypes(), terms));
  }

  /** Adds a hidden relation that can hold no unknown. */
  void putRelation(Node.Distinct node) {
    List<Column> columns = node.types().stream().map(type -> new Column("", type)).toList();
    relations.put(
        node.name(),
        new Relation(node.name(), Relation.Kind.RELATION, columns, List.of(), Place.NOWHERE));
    put(node);
  }

  Term rowsOf(String name) {
    return Term.copying(Atom.scan(name), node(name).types());
  }

  /** The rows of a node with a rule's pairs, for terms that are to rest on that rule. */
  Term pairsIn(String node, String rule) {
    Relation pairs = relation(rule);
    return rowsOf(node).from(new Origin(pairs.name(), Relation.peerOf(rule), pairs.place()));
  }

  /** The position of the column that names a slot's unknown. */
  int hidden(RelationSlot slot) {
    return relation(slot.node()).withHidden(List.of(slot.column())).get(1);
  }

  /** Some nodes, and all that they are computed from. */
  Set<String> upstream(Collection<String> start) {
    return reached(start, name -> nodes.containsKey(name) ? node(name).reads() : List.of());
  }

  /** Some nodes, and all that are computed from them without a node that is {@code closed}. */
  Set<String> downstream(Collection<String> start, Predicate<String> closed) {
    Map<String, List<String>> readers = new HashMap<>();
    for (Node node : nodes.values()) {
      node.reads()
          .forEach(
              read -> readers.computeIfAbsent(read, none -> new ArrayList<>()).add(node.name()));
    }
    return reached(
        start, name -> closed.test(name) ? List.of() : readers.getOrDefault(name, List.of()));
  }

  static Set<String> reached(
      Collection<String> start, java.util.function.Function<String, List<String>> next) {
    Set<String> found = new TreeSet<>(start);
    for (Deque<String> pending = new ArrayDeque<>(found); !pending.isEmpty(); ) {
      next.apply(pending.remove()).stream().filter(found::add).forEach(pending::add);
    }
    return found;
  }
}
