package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Equates rows of one shape, null with null, by the cheapest test that each column allows. */
public record Matching(List<Type> types, List<Boolean> nullable) {
  /** The rows of two atoms are the same. */
  public List<Expr> between(int left, int right) {
    return between(Expr.fields(left, types), right);
  }

  /** The values are the row of an atom. */
  public List<Expr> between(List<Expr> values, int atom) {
    return IntStream.range(0, types.size())
        .mapToObj(
            column ->
                Expr.test(
                    nullable.get(column) ? Function.SAME : Function.EQUAL,
                    values.get(column),
                    new Expr.Field(atom, column, types.get(column))))
        .toList();
  }

  /** The term, joined with the row of {@code table} that its head gives. */
  public Term within(Term term, Table table) {
    return term.joining(Atom.scan(table)).where(between(term.head(), term.atoms().size()));
  }

  /** The term, where {@code table} lacks the row that its head gives. */
  public Term outside(Term term, Table table) {
    return term.joining(Atom.absent(table, between(term.head(), term.atoms().size())));
  }

  /** Each row of a table, as a term. */
  public Term rowsOf(Table table) {
    return Term.copying(Atom.scan(table), types);
  }

  /** For rows made of these columns only. */
  public Matching on(List<Integer> columns) {
    return new Matching(
        columns.stream().map(types::get).toList(), columns.stream().map(nullable::get).toList());
  }
}
