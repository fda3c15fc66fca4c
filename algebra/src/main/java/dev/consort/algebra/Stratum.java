package dev.consort.algebra;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Nodes that are brought up to date together: one node, or a cycle of them. */
public sealed interface Stratum {
  List<? extends Node> nodes();

  /** A node that does not depend on itself. */
  record Single(Node node) implements Stratum {
    @Override
    public List<Node> nodes() {
      return List.of(node);
    }
  }

  /** The least sets that satisfy mutually recursive definitions, in order of name. */
  record Fixpoint(List<Node.Distinct> nodes) implements Stratum {}

  /**
   * Nodes that read each other through negation, in order of name. They form two sides, each of
   * which negates only the other: what is possible, and what is certain. Of all the ways to satisfy
   * their definitions, they hold the one in which the least is certain. That is the well-founded
   * model.
   */
  record Alternation(List<Node> nodes, List<Bracket> brackets) implements Stratum {
    @Override
    public List<String> reads() {
      return Stream.concat(Stratum.super.reads().stream(), brackets.stream().map(Bracket::bound))
          .distinct()
          .toList();
    }
  }

  /** The same stratum, with each node changed in a way that keeps its name and its kind. */
  default Stratum mapNodes(UnaryOperator<Node> map) {
    List<Node> nodes = nodes().stream().map(map).toList();
    if (this instanceof Alternation alternation) {
      return new Alternation(nodes, alternation.brackets());
    }
    return this instanceof Single
        ? new Single(nodes.get(0))
        : new Fixpoint(nodes.stream().map(Node.Distinct.class::cast).toList());
  }

  default List<String> names() {
    return nodes().stream().map(Node::name).toList();
  }

  default boolean keepsBest() {
    return nodes().stream().anyMatch(Node::keepsBest);
  }

  /** The relations that it computes, as users know them. */
  default String shownNames() {
    return String.join(", ", nodes().stream().map(Node::owner).distinct().toList());
  }

  /** The nodes of earlier strata that it reads. */
  default List<String> reads() {
    List<String> own = names();
    return nodes().stream()
        .flatMap(node -> node.reads().stream())
        .filter(name -> !own.contains(name))
        .distinct()
        .toList();
  }

  default Stream<Term> terms() {
    return nodes().stream().flatMap(node -> node.input().stream());
  }

  /** Whether both define the same nodes in the same way, wherever that was written. */
  default boolean meansTheSameAs(Stratum other) {
    return getClass() == other.getClass()
        && nodes().stream()
            .map(Node::meaning)
            .toList()
            .equals(other.nodes().stream().map(Node::meaning).toList());
  }
}
