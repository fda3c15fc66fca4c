package dev.consort.planner.recursion;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Semi-naive insertion: each round derives only from the rows that the round before added. Members
 * take turns, so each sees every other's frontier once before it is replaced.
 *
 * @param store where a member's rows are
 * @param remembers whether the added rows are also collected in {@link #ADDED}
 * @param knowsBest whether the best rows are known already, and only their ranks are sought
 */
record Growth(
    Recursion recursion, Function<String, Table> store, boolean remembers, boolean knowsBest) {
  static final String ADDED = "added";
  private static final String FRONTIER = "frontier";

  /** Adds what the seeds derive, and all that follows. */
  List<Step> steps(Function<Node, List<Term>> seeds, Step.@Nullable Bound patience) {
    Runaway runaway = new Runaway(recursion);
    List<Step> steps = new ArrayList<>();
    List<Step> round = new ArrayList<>();
    for (Node.Distinct member : recursion.inOrderOfFlow()) {
      steps.addAll(turn(member, seeds.apply(member), runaway));
      round.addAll(turn(member, List.of(), runaway));
    }
    if (!recursion.keepsBest()) {
      round.addAll(runaway.refuseEndlessCycles(remembers ? name -> new Table(name, ADDED) : store));
    } else if (!knowsBest) {
      round.addAll(runaway.refuseEndlessImprovement(store));
    }
    steps.add(
        new Step.Loop(
            recursion.tables(FRONTIER), round, runaway.isPossible() ? runaway.bound() : patience));
    return steps;
  }

  private List<Step> turn(Node.Distinct member, List<Term> seeds, Runaway runaway) {
    Table rows = store.apply(member.name());
    Table frontier = new Table(member.name(), FRONTIER);
    BestRows best = BestRows.of(member, recursion).orElse(null);
    List<Term> stored =
        member.input().stream().map(term -> recursion.reading(term, store)).toList();
    List<Term> terms = new ArrayList<>(seeds);
    terms.addAll(recursion.ranked(recursion.using(stored, FRONTIER)));
    terms = DeferFailures.inConditions(terms);
    if (best != null) {
      terms =
          terms.stream()
              .map(term -> knowsBest ? best.known(term) : best.unbeaten(term, rows))
              .toList();
    }

    List<Step> steps = new ArrayList<>();
    if (runaway.isPossible()) {
      Table checked = new Table(member.name(), "checked");
      steps.addAll(runaway.computeWithinLimits(checked, member, terms));
      terms = Query.talliedRowsOf(checked, member.types()).terms();
    }
    Table derived = new Table(member.name(), "derived");

    Query admitted =
        best != null && !knowsBest ? best.firstOfEachKey(derived) : unseen(member, derived);
    steps.add(
        new Step.Compute(
            frontier, new Query.With(derived, Query.ranked(member.types(), terms), admitted)));
    if (best != null && !knowsBest && member.keepsBest()) {
      steps.addAll(best.supersede(rows, frontier, remembers));
    }
    Query added = Query.talliedRowsOf(frontier, member.types());
    steps.add(new Step.Append(rows, added));
    if (remembers) {
      steps.add(new Step.Append(new Table(member.name(), ADDED), added));
    }
    return steps;
  }

  private Query unseen(Node member, Table derived) {
    Matching matching = recursion.matching(member);
    Term unseen = matching.outside(matching.rowsOf(derived), store.apply(member.name()));
    return Query.tallied(member.types(), List.of(unseen.giving(Expr.Field.tally(0))));
  }
}
