package dev.consort.algebra;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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

  /** The same node under another name. */
  default Node named(String name) {
    if (this instanceof Bag) {
      return new Bag(name, types(), input());
    } else if (this instanceof Distinct) {
      return new Distinct(name, types(), input());
    } else if (this instanceof Aggregate old) {
      return new Aggregate(name, old.inputTypes(), input(), old.grouping(), old.calls());
    } else if (this instanceof Window old) {
      return new Window(name, old.inputTypes(), input(), old.partition(), old.calls());
    } else if (this instanceof Top old) {
      return new Top(name, types(), input(), old.partition(), old.cut());
    }
    return new Source(name, types());
  }

  /** The same node over other tables. */
  default Node mapTables(UnaryOperator<Table> map) {
    return withInput(input().stream().map(term -> term.mapTables(map)).toList());
  }

  /** Whether users never named the node of this name. */
  static boolean isHidden(String name) {
    return name.contains("#");
  }

  /** The relation that a node holds, or is a hidden part of. */
  static String ownerOf(String name) {
    return isHidden(name) ? name.substring(0, name.indexOf('#')) : name;
  }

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

  /**
   * A bag that is a function of each group of its input's rows, and names their columns by
   * position. Its {@link #types} are those of its results. They are the first columns of its stored
   * table, where the planner may keep more, and all the columns of its change.
   */
  sealed interface Grouped extends Node {
    List<Type> inputTypes();
  }

  /** One row per group of each grouping set: the keys, then the result of each call. */
  record Aggregate(
      String name,
      List<Type> inputTypes,
      List<Term> input,
      Grouping grouping,
      List<AggregateCall> calls)
      implements Grouped {
    public Aggregate {
      requireTypes(name, inputTypes, input);
      if (grouping.keys().isEmpty() && calls.isEmpty()) {
        throw new IllegalArgumentException(name + " needs a key or a call");
      }
    }

    @Override
    public List<Type> types() {
      return Stream.concat(
              grouping.keys().stream().map(inputTypes::get),
              calls.stream().map(AggregateCall::type))
          .toList();
    }

    @Override
    public Aggregate withInput(List<Term> input) {
      return new Aggregate(name, inputTypes, input, grouping, calls);
    }
  }

  /**
   * Each row of its input, then the result of each call within the row's partition. Calls over
   * other partitions belong to another node.
   */
  record Window(
      String name,
      List<Type> inputTypes,
      List<Term> input,
      List<Integer> partition,
      List<WindowCall> calls)
      implements Grouped {
    public Window {
      requireTypes(name, inputTypes, input);
    }

    @Override
    public List<Type> types() {
      return Stream.concat(inputTypes.stream(), calls.stream().map(WindowCall::type)).toList();
    }

    @Override
    public Window withInput(List<Term> input) {
      return new Window(name, inputTypes, input, partition, calls);
    }
  }

  /** The rows that a cut keeps of each partition. With no partition, {@code ORDER BY … LIMIT}. */
  record Top(String name, List<Type> types, List<Term> input, List<Integer> partition, Cut cut)
      implements Grouped {
    public Top {
      requireTypes(name, types, input);
    }

    @Override
    public List<Type> inputTypes() {
      return types;
    }

    @Override
    public Top withInput(List<Term> input) {
      return new Top(name, types, input, partition, cut);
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
