package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A shortcut for a recursion that hands some columns on unchanged, as {@code T} in {@code
 * ancestor(T, A) :- ancestor(T, P), edge(P, A)}. Rows that differ there never derive each other, so
 * a change reaches only some partitions. When those are small they are derived again in one query,
 * which passes over the stored rows three times in all instead of three times a wave.
 */
record PartitionShortcut(Recursion recursion, Node.Distinct member, List<Integer> columns) {
  /** Past this share of the rows, waves over the stored rows are cheaper. */
  private static final double LARGEST_SHARE = 0.2;

  static Optional<PartitionShortcut> of(Recursion recursion) {
    Node.Distinct member = recursion.members().get(0);
    List<Integer> columns =
        IntStream.range(0, member.types().size())
            .filter(
                column ->
                    recursion.recursiveTerms(member).stream()
                        .allMatch(term -> handsOn(term, recursion.inside(term).get(0), column)))
            .boxed()
            .toList();
    boolean applies = !columns.isEmpty() && member.input().stream().noneMatch(Term::canFail);
    return applies
        ? Optional.of(new PartitionShortcut(recursion, member, columns))
        : Optional.empty();
  }

  private static boolean handsOn(Term term, int atom, int column) {
    return term.head().get(column) instanceof Expr.Field field
        && field.atom() == atom
        && field.column() == column;
  }

  List<Step> steps(OutsideChanges outside, List<Step> whenLarge) {
    List<Type> types = member.types();
    Table rows = Table.rows(member.name());
    Table touched = new Table(member.name(), "touched");
    Table before = new Table(member.name(), "before");
    Table after = new Table(member.name(), "after");
    Table gone = new Table(member.name(), "gone");
    Table come = new Table(member.name(), "come");
    long most = (long) (recursion.situation().roughRows(member.name()) * LARGEST_SHARE);

    List<Term> reached =
        Stream.concat(outside.lost(member).stream(), outside.gained(member).stream())
            .map(term -> term.withHead(keyOf(term.head())).giving(Expr.of(1)))
            .toList();
    Term stored = within(Term.copying(Atom.scan(rows), types), touched).giving(Expr.Field.tally(0));
    List<Term> seeds =
        recursion.ranked(recursion.baseTerms(member)).stream()
            .map(term -> within(term, touched))
            .toList();
    List<Term> difference =
        List.of(
            Term.copying(Atom.scan(come), types), Term.copying(Atom.scan(gone), types).times(-1));
    List<Step> whenSmall =
        List.of(
            new Step.Compute(after, recursion.closure(seeds)),
            new Step.Compute(gone, onlyIn(before, after)),
            new Step.Compute(come, onlyIn(after, before)),
            new Step.Compute(Table.change(member.name()), Query.net(types, difference)),
            new Step.Remove(rows, gone, recursion.matching(member).between(0, 1)),
            new Step.Append(rows, Query.talliedRowsOf(come, types)));
    return List.of(
        new Step.Compute(touched, Query.ranked(keys().types(), reached)),
        new Step.Compute(
            before, new Query.Limited(Query.tallied(types, List.of(stored)), most + 1)),
        new Step.Choose(before, most, whenSmall, whenLarge));
  }

  /** The rows of one table that the other lacks, or ranks otherwise. */
  private Query onlyIn(Table one, Table other) {
    Matching matching = recursion.matching(member);
    List<Expr> same = new ArrayList<>(matching.between(0, 1));
    same.add(Expr.test(Function.EQUAL, Expr.Field.tally(0), Expr.Field.tally(1)));
    Term only = matching.rowsOf(one).joining(Atom.absent(other, same)).giving(Expr.Field.tally(0));
    return Query.tallied(member.types(), List.of(only));
  }

  private Term within(Term term, Table touched) {
    return term.joining(Atom.scan(touched))
        .where(keys().between(keyOf(term.head()), term.atoms().size()));
  }

  private Matching keys() {
    return recursion.matching(member).on(columns);
  }

  private List<Expr> keyOf(List<Expr> row) {
    return columns.stream().map(row::get).toList();
  }
}
