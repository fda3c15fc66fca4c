package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import java.util.List;

/** A table of rows as they came from outside, with each one's weight in the column after them. */
record WeightedLines(Table table, List<Type> types) {
  /** Their sum, in a form such as {@link Query.Form#NET}. */
  Query sum(Query.Form form) {
    Table weighted = new Table(table.node(), "weighted");
    Term lines =
        Term.copying(Atom.scan(table), types).giving(new Expr.Field(0, types.size(), Type.INT));
    return new Query.With(
        weighted,
        Query.tallied(types, List.of(lines)),
        new Query.Sum(form, types, List.of(Term.copying(Atom.weighted(weighted), types))));
  }
}
