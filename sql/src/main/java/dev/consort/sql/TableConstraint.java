package dev.consort.sql;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * That a table's column holds no null, or that no two of its rows agree in some columns. It lowers
 * to a node whose rows are the complaint, followed by the values that cause it.
 */
record TableConstraint(Relation table, List<Integer> columns, boolean isUnique, Place place) {
  /** The last of them must be empty. */
  List<Node> nodes(String source) {
    List<Type> types = table.storedTypes();
    List<Expr> row = Expr.fields(0, types);
    List<Expr> values = columns.stream().map(row::get).toList();
    if (!isUnique) {
      Term withNull =
          Term.copying(Atom.scan(source), types).where(Expr.test(Function.IS_NULL, values.get(0)));
      return List.of(
          complaint("null", "`%s` would have a null in `%s`, which is NOT NULL", withNull));
    }
    // As in PostgreSQL, a null differs from every value, itself included.
    Term keys =
        Term.of(
            List.of(Atom.scan(source)),
            values.stream().map(value -> Expr.test(Function.IS_NOT_NULL, value)).toList(),
            values.stream().map(Functions::key).toList());
    Node counts =
        new Node.Aggregate(
            name("count"),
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
        counts, complaint("twice", "`%s` would have several rows with the same `%s`", repeated));
  }

  private Node complaint(String word, String message, Term rows) {
    String names =
        columns.stream()
            .map(column -> table.columns().get(column).name())
            .collect(Collectors.joining(", "));
    Expr text = Expr.of(message.formatted(table.name(), names));
    Term term = rows.withHead(Stream.concat(Stream.of(text), rows.head().stream()).toList());
    return new Node.Bag(name(word), role(), term.types(), List.of(term));
  }

  private String name(String word) {
    return NodeRole.Kind.CONSTRAINT.nameIn(table.node())
        + "_"
        + word
        + columns.stream().map(column -> "_" + column).collect(Collectors.joining());
  }

  private NodeRole role() {
    return NodeRole.Kind.CONSTRAINT.in(table.node());
  }
}
