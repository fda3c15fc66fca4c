package dev.consort.sql;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.program.Assertion;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * That a relation's column holds no null, or that no two of its rows agree in some columns. It
 * lowers to a node whose rows are the complaint, followed by the values that cause it.
 */
record TableConstraint(Relation table, List<Integer> columns, boolean isUnique, Place place) {
  /**
   * Adds to a program the nodes and assertions of those constraints that it lacks.
   *
   * @param checked gives the node whose rows a relation's constraints are about
   */
  static Program enforce(
      List<TableConstraint> constraints,
      Program program,
      java.util.function.Function<Relation, String> checked) {
    if (constraints.isEmpty()) {
      return program;
    }
    List<Stratum> strata = new ArrayList<>(program.strata());
    List<Assertion> assertions = new ArrayList<>(program.assertions());
    Set<String> names = new HashSet<>(program.nodes().keySet());
    for (TableConstraint constraint : constraints) {
      List<Node> nodes = constraint.nodes(checked.apply(constraint.table()));
      String complaints = nodes.get(nodes.size() - 1).name();
      if (names.add(complaints)) {
        nodes.forEach(node -> strata.add(new Stratum.Single(node)));
        assertions.add(
            new Assertion(
                complaints,
                constraint.place(),
                constraint.isUnique() ? Problem.Code.DUPLICATE_KEY : Problem.Code.NULL_VALUE));
      }
    }
    return new Program(
        strata,
        program.relations(),
        program.feeds(),
        assertions,
        program.governance(),
        program.indexes());
  }

  /** The last of them must be empty. */
  private List<Node> nodes(String source) {
    List<Type> types = table.storedTypes();
    List<Expr> row = Expr.fields(0, types);
    List<Expr> values = columns.stream().map(row::get).toList();
    if (!isUnique) {
      Term withNull =
          Term.copying(Atom.scan(source), types).where(Expr.test(Function.IS_NULL, values.get(0)));
      return List.of(
          complaint(
              name(source, "null"), "`%s` would have a null in `%s`, which is NOT NULL", withNull));
    }
    // As in PostgreSQL, a null differs from every value, itself included.
    Term keys =
        Term.of(
            List.of(Atom.scan(source)),
            values.stream().map(value -> Expr.test(Function.IS_NOT_NULL, value)).toList(),
            values.stream().map(Functions::key).toList());
    Node counts =
        new Node.Aggregate(
            name(source, "count"),
            role(),
            keys.types(),
            List.of(keys),
            Grouping.by(IntStream.range(0, values.size()).boxed().toList()),
            List.of(AggregateCall.of(AggregateFunction.COUNT, List.of(), keys.types())));
    Term repeated =
        Term.copying(Atom.scan(counts.name()), keys.types())
            .where(
                Expr.test(
                    Function.GREATER, new Expr.Field(0, values.size(), Type.INT), Expr.of(1)));
    return List.of(
        counts,
        complaint(
            name(source, "twice"), "`%s` would have several rows with the same `%s`", repeated));
  }

  private Node complaint(String name, String message, Term rows) {
    String names =
        columns.stream()
            .map(column -> table.columns().get(column).name())
            .collect(Collectors.joining(", "));
    Expr text = Expr.of(message.formatted(table.name(), names));
    Term term = rows.withHead(Stream.concat(Stream.of(text), rows.head().stream()).toList());
    return new Node.Bag(name, role(), term.types(), List.of(term));
  }

  private String name(String source, String word) {
    return NodeRole.Kind.CONSTRAINT.nameIn(source)
        + "_"
        + word
        + columns.stream().map(column -> "_" + column).collect(Collectors.joining());
  }

  private NodeRole role() {
    return NodeRole.Kind.CONSTRAINT.in(table.node());
  }
}
