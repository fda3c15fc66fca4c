package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.edits.EditExplanation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * How one stratum will be brought up to date. After the steps each node's rows are new, and each
 * node that kept its shape has its change beside them.
 *
 * @param reason why there is work, and any technique worth naming
 * @param nullable per node, the columns that can hold nulls
 * @param outcome as {@link Maintenance#outcome}
 */
public record StratumPlan(
    Method method,
    String reason,
    Estimate estimate,
    Map<String, List<Boolean>> nullable,
    List<Step> steps,
    Function<ToLongFunction<Table>, String> outcome,
    EditExplanation explanation) {
  public static final StratumPlan NOTHING =
      new StratumPlan(Method.UNCHANGED, "", new Estimate(0, 0, 0), Map.of(), List.of());

  public StratumPlan(
      Method method,
      String reason,
      Estimate estimate,
      Map<String, List<Boolean>> nullable,
      List<Step> steps) {
    this(method, reason, estimate, nullable, steps, sizes -> "", EditExplanation.NONE);
  }

  StratumPlan explained(Estimate compared, EditExplanation found) {
    return new StratumPlan(method, reason, compared, nullable, steps, outcome, found);
  }

  public List<Boolean> nullableIn(Node node) {
    return Objects.requireNonNull(nullable.get(node.name()));
  }

  /** The reason and, now that the steps have run, their outcome. */
  public String account(ToLongFunction<Table> sizes) {
    String found = outcome.apply(sizes);
    return found.isEmpty() ? reason : reason + "; " + found;
  }
}
