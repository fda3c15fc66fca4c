package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The plans of a fixpoint with {@code min} or {@code max}.
 *
 * <pre>
 * far(Y, min(D + W)) :- far(X, D), edge(X, Y, W).
 * </pre>
 *
 * Only the best rows are stored, and each has a witness of lower rank, as in any fixpoint. So
 * {@link Retraction} finds the rows that a deletion takes away. Their keys then take the best that
 * is left, and {@link Growth} passes on each row that beats a stored one.
 *
 * <p>A row that is beaten may be another's witness. Where a better premise always gives a better
 * result, as above, that other row is beaten too. Otherwise the beaten rows are retracted in turn,
 * and the best rows that go with them are ranked again.
 *
 * <p>Which worse rows are met on the way depends on the history. So nothing may fail on the way,
 * and the rules are evaluated once more on the rows that stay.
 */
final class Improvement {
  private static final String UNSEATED = "unseated";

  private final Recursion written;
  private final Recursion recursion;
  private final List<BestRows> bests;

  Improvement(Recursion written) {
    this.written = written;
    List<Node.Distinct> members =
        written.members().stream()
            .map(member -> member.withInput(unfailing(member, member.input(), written)))
            .toList();
    this.recursion = new Recursion(members, written.nullability(), written.situation());
    this.bests =
        members.stream().flatMap(member -> BestRows.of(member, recursion).stream()).toList();
  }

  List<Step> build() {
    List<Step> steps = new ArrayList<>(buildFromNothing(false));
    if (!improvesStrictly()) {
      for (BestRows best : bests) {
        Query found = Query.rowsOf(Table.fresh(best.member().name()), best.member().types());
        steps.add(new Step.Compute(best.table(BestRows.UNRANKED), found));
      }
      steps.addAll(buildFromNothing(true));
      steps.addAll(requireRanks(Table::fresh));
    }
    steps.addAll(
        evaluate(
            member -> member.input().stream().map(term -> written.reading(term, Table::fresh))));
    return steps;
  }

  List<Step> maintain(OutsideChanges outside) {
    Retraction retraction = new Retraction(recursion, Retraction.DEAD);
    List<Step> steps = new ArrayList<>(retraction.steps(outside::lost, null));
    steps.addAll(
        new Growth(recursion, Table::rows, true, false)
            .steps(member -> seeds((Node.Distinct) member, retraction, outside), null));
    boolean isStrict = improvesStrictly();
    if (!isStrict) {
      steps.addAll(rankAgain());
    }
    for (Node member : recursion.members()) {
      List<Term> change =
          List.of(
              rowsOf(member, Growth.ADDED),
              rowsOf(member, Retraction.DEAD).times(-1),
              rowsOf(member, isStrict ? BestRows.SUPERSEDED : UNSEATED).times(-1));
      steps.add(new Step.Compute(Table.change(member.name()), Query.net(member.types(), change)));
    }
    steps.addAll(
        evaluate(
            member ->
                Stream.concat(
                    outside.gained(member).stream(),
                    member.input().stream().flatMap(this::usingNewRows))));
    return steps;
  }

  private List<Step> buildFromNothing(boolean knowsBest) {
    List<Step> steps = new ArrayList<>();
    for (Node member : recursion.members()) {
      steps.add(
          new Step.Compute(Table.fresh(member.name()), Query.tallied(member.types(), List.of())));
    }
    steps.addAll(
        new Growth(recursion, Table::fresh, false, knowsBest)
            .steps(member -> recursion.ranked(recursion.baseTerms(member)), null));
    return steps;
  }

  private List<Term> seeds(Node.Distinct member, Retraction retraction, OutsideChanges outside) {
    List<Term> seeds = new ArrayList<>(retraction.successors(member));
    seeds.addAll(recursion.ranked(unfailing(member, outside.gained(member), recursion)));
    return seeds;
  }

  /** The beaten rows are put back for a moment, since a lost derivation may have used several. */
  private List<Step> rankAgain() {
    List<Step> steps = new ArrayList<>();
    for (BestRows best : bests) {
      Query beaten = Query.talliedRowsOf(best.table(BestRows.SUPERSEDED), best.member().types());
      steps.add(new Step.Append(Table.rows(best.member().name()), beaten));
      steps.add(new Step.Append(best.table(UNSEATED), beaten));
    }
    Retraction retraction = new Retraction(recursion, UNSEATED);
    steps.addAll(
        retraction.steps(member -> recursion.using(member.input(), BestRows.SUPERSEDED), null));
    for (BestRows best : bests) {
      Term unranked =
          best.matching().outside(rowsOf(best.member(), UNSEATED), best.table(BestRows.SUPERSEDED));
      steps.add(
          new Step.Compute(
              best.table(BestRows.UNRANKED), Query.copies(unranked.types(), List.of(unranked))));
    }
    steps.addAll(new Growth(recursion, Table::rows, true, true).steps(retraction::revivals, null));
    steps.addAll(requireRanks(Table::rows));
    return steps;
  }

  private List<Step> requireRanks(java.util.function.Function<String, Table> store) {
    List<Step> steps = new ArrayList<>();
    for (BestRows best : bests) {
      Origin blamed =
          recursion.recursiveTerms(best.member()).stream()
              .map(Term::origin)
              .findFirst()
              .orElse(Origin.NONE);
      steps.addAll(best.requireRanks(store.apply(best.member().name()), blamed));
    }
    return steps;
  }

  /** Raises whatever fails in some derivations of each member. */
  private List<Step> evaluate(java.util.function.Function<Node, Stream<Term>> derivations) {
    List<Step> steps = new ArrayList<>();
    for (Node member : written.members()) {
      List<Term> risky =
          derivations
              .apply(member)
              .filter(Term::canFail)
              .map(term -> term.withHead(List.of(evaluating(term.head()))).giving(Expr.of(1)))
              .toList();
      if (!risky.isEmpty()) {
        Query once = Query.ranked(List.of(Type.BOOL), DeferFailures.inConditions(risky));
        steps.add(new Step.Compute(new Table(member.name(), "evaluated"), once));
      }
    }
    return steps;
  }

  private static Expr evaluating(List<Expr> values) {
    return values.stream()
        .filter(Expr::canFail)
        .map(value -> Expr.test(Function.EVALUATES, value))
        .reduce((left, right) -> Expr.test(Function.AND, left, right))
        .orElse(Expr.of(true));
  }

  private Stream<Term> usingNewRows(Term term) {
    return written.inside(term).stream()
        .map(
            atom ->
                term.withAtom(atom, Atom.scan(Table.change(written.memberAt(term, atom).name())))
                    .where(Expr.test(Function.GREATER, Expr.Field.tally(atom), Expr.of(0))));
  }

  /** Whether every derivation gives a better row as soon as one of its rows is bettered. */
  private boolean improvesStrictly() {
    return written.members().stream()
        .allMatch(
            member ->
                member.best() != null
                    && member.input().stream()
                        .allMatch(
                            term ->
                                written.inside(term).stream()
                                    .allMatch(atom -> passesOn(member, term, atom))));
  }

  private boolean passesOn(Node.Distinct member, Term term, int atom) {
    Node.Distinct read = written.memberAt(term, atom);
    SortKey from = read.best();
    if (from == null) {
      return false;
    }
    Expr start = Expr.fields(atom, read.types()).get(from.column());
    Expr value = term.head().get(Objects.requireNonNull(member.best()).column());
    // Rounding can give two floats one sum.
    boolean isExact = value.type().equals(Type.INT) || value.type().isDecimal();
    return value.equals(start)
        || (isExact && Drift.moves(value, start, part -> part.fields().noneMatch(start::equals)));
  }

  private static List<Term> unfailing(Node.Distinct member, List<Term> terms, Recursion recursion) {
    Optional<BestRows> best = BestRows.of(member, recursion);
    return terms.stream()
        .map(Term::withoutFailures)
        .map(term -> best.map(rows -> rows.withValue(term)).orElse(term))
        .toList();
  }

  private static Term rowsOf(Node member, String part) {
    return Term.copying(Atom.scan(new Table(member.name(), part)), member.types());
  }
}
