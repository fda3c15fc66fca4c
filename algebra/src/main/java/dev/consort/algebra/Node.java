package dev.consort.algebra;

import java.util.List;

/**
 * A stored result. Sources, relations and views are nodes under their names in lower case; the
 * nodes that lowering adds have a {@code #} in theirs. A node has at least one column.
 */
public sealed interface Node {
  String name();

  List<Type> types();

  /** The sum of terms that the node is a function of. It never gives a row a negative weight. */
  List<Term> input();

  /** The same node over another input of the same types. */
  Node withInput(List<Term> input);

  /** The nodes that it reads, in order of first use. */
  default List<String> reads() {
    return input().stream()
        .flatMap(Term::reads)
        .map(read -> read.table().node())
        .distinct()
        .toList();
  }

  /** The node without its origins: what is compared to tell whether it was edited. */
  default Node meaning() {
    return withInput(input().stream().map(term -> term.from(Origin.NONE)).toList());
  }

  /** A bag of rows that come from outside. */
  record Source(String name, List<Type> types) implements Node {
    @Override
    public List<Term> input() {
      return List.of();
    }

    @Override
    public Node withInput(List<Term> input) {
      return this;
    }
  }

  /** Its input as it is, stored as one row per copy. */
  record Bag(String name, List<Type> types, List<Term> input) implements Node {
    public Bag {
      requireTypes(name, types, input);
    }

    @Override
    public Node withInput(List<Term> input) {
      return new Bag(name, types, input);
    }
  }

  /**
   * Each row of its input once. Its tally counts the row's derivations or, in a fixpoint, ranks it.
   */
  record Distinct(String name, List<Type> types, List<Term> input) implements Node {
    public Distinct {
      requireTypes(name, types, input);
    }

    @Override
    public Distinct withInput(List<Term> input) {
      return new Distinct(name, types, input);
    }
  }

  private static void requireTypes(String name, List<Type> types, List<Term> input) {
    for (Term term : input) {
      if (!term.types().equals(types)) {
        throw new IllegalArgumentException(name + " holds " + types + ", not " + term.types());
      }
    }
  }
}
