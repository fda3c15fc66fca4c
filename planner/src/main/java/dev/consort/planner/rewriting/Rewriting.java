package dev.consort.planner.rewriting;

import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A sum of terms, ready to run.
 *
 * @param helpers the scratch tables that it reads, each the net of a sum, in order of computing
 */
public record Rewriting(Map<Table, List<Term>> helpers, List<Term> terms) {
  /** Computes the helpers. */
  public List<Step> preparation() {
    List<Step> steps = new ArrayList<>();
    helpers.forEach(
        (table, sum) -> steps.add(new Step.Compute(table, Query.net(sum.get(0).types(), sum))));
    return steps;
  }
}
