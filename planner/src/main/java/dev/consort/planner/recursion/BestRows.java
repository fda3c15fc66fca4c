package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The terms and steps for a member that keeps its least or greatest values. Its other columns are
 * its key, and it holds at most one row for each, unless it keeps the beaten ones.
 */
record BestRows(Node.Distinct member, SortKey order, Matching matching) {
  /** The rows that better ones have replaced. */
  static final String SUPERSEDED = "superseded";

  /** The rows that are known to be best, and are yet to be given ranks. */
  static final String UNRANKED = "unranked";

  static Optional<BestRows> of(Node.Distinct member, Recursion recursion) {
    return Optional.ofNullable(member.best())
        .map(order -> new BestRows(member, order, recursion.matching(member)));
  }

  Table table(String part) {
    return new Table(member.name(), part);
  }

  /** The term, where it has a value to offer. */
  Term withValue(Term term) {
    return term.where(Expr.test(Function.IS_NOT_NULL, term.head().get(order.column())));
  }

  /** The term, where {@code rows} has nothing as good for its key. */
  Term unbeaten(Term term, Table rows) {
    int stored = term.atoms().size();
    Expr offered = term.head().get(order.column());
    List<Expr> match = sameKey(term.head(), stored);
    match.add(
        Expr.test(
            order.descending() ? Function.GREATER_OR_EQUAL : Function.LESS_OR_EQUAL,
            new Expr.Field(stored, order.column(), offered.type()),
            offered));
    return term.joining(Atom.absent(rows, match));
  }

  /** The term, where it derives an {@link #UNRANKED} row. */
  Term known(Term term) {
    return matching.within(term, table(UNRANKED));
  }

  /** The term, where a row of {@code keys} has its key. */
  Term forKeysOf(Term term, Table keys) {
    return term.joining(Atom.scan(keys)).where(sameKey(term.head(), term.atoms().size()));
  }

  /** Of some ranked rows, the best for each key. */
  Query firstOfEachKey(Table ranked) {
    Term offers = matching.rowsOf(ranked).giving(Expr.Field.tally(0));
    List<Integer> key =
        IntStream.range(0, member.types().size())
            .filter(column -> column != order.column())
            .boxed()
            .toList();
    Query first =
        new GroupedQuery.Trimmed(
            Query.copies(offers.types(), List.of(offers)),
            key,
            new Cut(List.of(order), 0, 1, false));
    Table chosen = table("chosen");
    return new Query.With(
        chosen,
        first,
        Query.tallied(member.types(), List.of(Term.copying(Atom.scan(chosen), offers.types()))));
  }

  /** Removes the rows whose keys are in {@code better}, and may note them as superseded. */
  List<Step> supersede(Table rows, Table better, boolean remembers) {
    List<Expr> match = sameKey(Expr.fields(0, member.types()), 1);
    if (!remembers) {
      return List.of(new Step.Remove(rows, better, match));
    }
    Table worse = table("worse");
    return List.of(
        new Step.Take(worse, rows, better, member.types(), match),
        new Step.Append(table(SUPERSEDED), Query.talliedRowsOf(worse, member.types())));
  }

  /** Fails if an {@link #UNRANKED} row has found no derivation. */
  List<Step> requireRanks(Table rows, Origin blamed) {
    Table groundless = table("groundless");
    Term missing = matching.outside(matching.rowsOf(table(UNRANKED)), rows);
    Problem problem =
        Problem.of(
                Problem.Category.EVALUATION,
                "a row of `%s` has no proof: it follows only from a worse value that it replaces"
                    .formatted(member.owner()))
            .at(blamed.place())
            .withHelp(
                "a way round a cycle must not give a %s value than it started from"
                    .formatted(order.descending() ? "greater" : "lesser"));
    return List.of(
        new Step.Compute(groundless, Query.copies(member.types(), List.of(missing))),
        new Step.Choose(groundless, 0, List.of(), List.of(new Step.Fail(problem))));
  }

  private List<Expr> sameKey(List<Expr> row, int atom) {
    List<Expr> same = new ArrayList<>(matching.between(row, atom));
    same.remove(order.column());
    return same;
  }
}
