package dev.consort.planner.edits;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a rewriting fail exactly when its definition does. A rewriting can meet rows that the
 * definition never sees, such as deleted ones, so it runs with failures read as nulls. First its
 * terms are searched for a choice of rows that fails. If there is one, the definition itself is
 * built instead, and fails or not.
 */
final class FailureProbe {
  private FailureProbe() {}

  /** The steps that {@code use} makes of terms equal to these, which then cannot fail falsely. */
  static List<Step> around(
      Node node,
      List<Term> terms,
      Workbench bench,
      java.util.function.Function<List<Term>, List<Step>> use) {
    List<Term> risky = terms.stream().filter(Term::canFail).toList();
    if (risky.isEmpty()) {
      return use.apply(terms);
    }
    Table found = new Table(node.name(), "failing");
    List<Term> failing =
        DeferFailures.inConditions(risky).stream().map(FailureProbe::failing).toList();
    List<Step> steps = new ArrayList<>();
    steps.add(
        new Step.Compute(
            found,
            new Query.Limited(new Query.Sum(Query.Form.WEIGHTED, List.of(Type.BOOL), failing), 1)));
    steps.add(
        new Step.Loop(List.of(found), List.of(), new Step.Bound(0, 0, bench.rebuilding(node))));
    steps.addAll(use.apply(terms.stream().map(DeferFailures::ignored).toList()));
    return steps;
  }

  private static Term failing(Term term) {
    Expr fails =
        term.head().stream()
            .filter(Expr::canFail)
            .map(
                value ->
                    Expr.test(Function.IS_NULL, Expr.test(Function.EVALUATES, value).attempted()))
            .reduce((one, other) -> Expr.test(Function.OR, one, other))
            .orElseThrow();
    return term.where(fails).withHead(List.of(Expr.of(true)));
  }
}
