package dev.consort.algebra;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stored result, of at least one column. Sources, relations and views are nodes under their names
 * in lower case. The nodes that lowering adds are hidden: their names only tell them apart, and
 * their {@link NodeRole} says what they are.
 */
public sealed interface Node {
  String name();

  NodeRole role();

  List<Type> types();

  /** The sum of terms that the node is a function of. It never gives a row a negative weight. */
  List<Term> input();

  /** Whether another machine or server could compute other rows from the same input. */
  default boolean dependsOnPlatform() {
    return input().stream()
        .flatMap(Term::expressions)
        .flatMap(Expr::parts)
        .anyMatch(
            part -> part instanceof Expr.Call call && call.function().dependsOnPlatform(call));
  }

  /** The zones whose rules it follows, with repeats. */
  default Stream<String> zones() {
    return input().stream()
        .flatMap(Term::expressions)
        .flatMap(Expr::parts)
        .flatMap(
            part -> part instanceof Expr.Call call ? call.function().zones(call) : Stream.empty());
  }

  /** The same node over another input of the same types. */
  default Node withInput(List<Term> input) {
    return copy(name(), role(), input);
  }

  default Node named(String name) {
    return copy(name, role(), input());
  }

  default Node withRole(NodeRole role) {
    return copy(name(), role, input());
  }

  private Node copy(String name, NodeRole role, List<Term> input) {
    if (this instanceof Bag) {
      return new Bag(name, role, types(), input);
    } else if (this instanceof Distinct old) {
      return new Distinct(name, role, types(), input, old.best(), old.keepsBeaten());
    } else if (this instanceof Aggregate old) {
      return new Aggregate(name, role, old.inputTypes(), input, old.grouping(), old.calls());
    } else if (this instanceof Window old) {
      return new Window(name, role, old.inputTypes(), input, old.partition(), old.calls());
    } else if (this instanceof Top old) {
      return new Top(name, role, types(), input, old.partition(), old.cut());
    }
    return new Source(name, role, types());
  }

  /** The same node over other tables. */
  default Node mapTables(UnaryOperator<Table> map) {
    return withInput(input().stream().map(term -> term.mapTables(map)).toList());
  }

  /** Whether it keeps only the least or the greatest value of a column, inside a recursion. */
  default boolean keepsBest() {
    return this instanceof Distinct set && set.best() != null && !set.keepsBeaten();
  }

  /** Whether users never named it. */
  default boolean isHidden() {
    return role().kind() != NodeRole.Kind.NAMED;
  }

  /** The relation that it holds, or is a hidden part of. */
  default String owner() {
    return isHidden() ? role().owner() : name();
  }

  /** The nodes that it reads, in order of first use. */
  default List<String> reads() {
    return input().stream()
        .flatMap(Term::reads)
        .map(read -> read.table().node())
        .distinct()
        .toList();
  }

  /** The node without its role and origins: what is compared to tell whether it was edited. */
  default Node meaning() {
    return copy(
        name(), NodeRole.NAMED, input().stream().map(term -> term.from(Origin.NONE)).toList());
  }

  /** What is left of its {@link #meaning} without its input: which function of that it is. */
  default Node function() {
    return copy(name(), NodeRole.NAMED, List.of());
  }

  /** A bag of rows that come from outside. */
  record Source(String name, NodeRole role, List<Type> types) implements Node {
    public Source(String name, List<Type> types) {
      this(name, NodeRole.NAMED, types);
    }

    @Override
    public List<Term> input() {
      return List.of();
    }
  }

  /** Its input as it is, stored as one row per copy. */
  record Bag(String name, NodeRole role, List<Type> types, List<Term> input) implements Node {
    public Bag {
      requireTypes(name, types, input);
    }

    public Bag(String name, List<Type> types, List<Term> input) {
      this(name, NodeRole.NAMED, types, input);
    }
  }

  /**
   * Each row of its input once. Its tally counts the row's derivations or, in a fixpoint, ranks it.
   *
   * @param best if present, the node is in a fixpoint. Of the rows that agree on the other columns
   *     it keeps the first in this order, and it keeps no row that is null there
   * @param keepsBeaten whether {@code best} only permits a fixpoint to leave out a row that is no
   *     better than a stored one. Other rows may then rest on a row that is beaten later. Which
   *     such rows it holds depends on its history, so no relation's rows may depend on that
   */
  record Distinct(
      String name,
      NodeRole role,
      List<Type> types,
      List<Term> input,
      @Nullable SortKey best,
      boolean keepsBeaten)
      implements Node {
    public Distinct {
      requireTypes(name, types, input);
    }

    public Distinct(
        String name, NodeRole role, List<Type> types, List<Term> input, @Nullable SortKey best) {
      this(name, role, types, input, best, false);
    }

    public Distinct(String name, NodeRole role, List<Type> types, List<Term> input) {
      this(name, role, types, input, null);
    }

    public Distinct(String name, List<Type> types, List<Term> input) {
      this(name, NodeRole.NAMED, types, input);
    }

    @Override
    public Distinct withInput(List<Term> input) {
      return new Distinct(name, role, types, input, best, keepsBeaten);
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
      NodeRole role,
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

    public Aggregate(
        String name,
        List<Type> inputTypes,
        List<Term> input,
        Grouping grouping,
        List<AggregateCall> calls) {
      this(name, NodeRole.NAMED, inputTypes, input, grouping, calls);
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
      return new Aggregate(name, role, inputTypes, input, grouping, calls);
    }
  }

  /**
   * Each row of its input, then the result of each call within the row's partition. Calls over
   * other partitions belong to another node.
   */
  record Window(
      String name,
      NodeRole role,
      List<Type> inputTypes,
      List<Term> input,
      List<Integer> partition,
      List<WindowCall> calls)
      implements Grouped {
    public Window {
      requireTypes(name, inputTypes, input);
    }

    public Window(
        String name,
        List<Type> inputTypes,
        List<Term> input,
        List<Integer> partition,
        List<WindowCall> calls) {
      this(name, NodeRole.NAMED, inputTypes, input, partition, calls);
    }

    @Override
    public List<Type> types() {
      return Stream.concat(inputTypes.stream(), calls.stream().map(WindowCall::type)).toList();
    }

    @Override
    public Window withInput(List<Term> input) {
      return new Window(name, role, inputTypes, input, partition, calls);
    }
  }

  /** The rows that a cut keeps of each partition. With no partition, {@code ORDER BY … LIMIT}. */
  record Top(
      String name,
      NodeRole role,
      List<Type> types,
      List<Term> input,
      List<Integer> partition,
      Cut cut)
      implements Grouped {
    public Top {
      requireTypes(name, types, input);
    }

    public Top(String name, List<Type> types, List<Term> input, List<Integer> partition, Cut cut) {
      this(name, NodeRole.NAMED, types, input, partition, cut);
    }

    @Override
    public List<Type> inputTypes() {
      return types;
    }

    @Override
    public Top withInput(List<Term> input) {
      return new Top(name, role, types, input, partition, cut);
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
