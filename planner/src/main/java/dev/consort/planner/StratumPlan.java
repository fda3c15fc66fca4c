package dev.consort.planner;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import java.util.List;
import java.util.Map;

/**
 * How one stratum will be brought up to date. After the steps each node's rows are new, and each
 * node that kept its shape has its change beside them.
 *
 * @param reason why there is work, and any technique worth naming
 * @param nullable per node, the columns that can hold nulls
 */
public record StratumPlan(
    Method method,
    String reason,
    Estimate estimate,
    Map<String, List<Boolean>> nullable,
    List<Step> steps) {
  static final StratumPlan NOTHING =
      new StratumPlan(Method.UNCHANGED, "", new Estimate(0, 0, 0), Map.of(), List.of());
}
