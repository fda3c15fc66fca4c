package dev.consort.project.sync;

import dev.consort.algebra.plan.Method;
import dev.consort.planner.Estimate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a write did to one node, and why. */
record Outcome(Method method, String reason, Estimate estimate) {
  static final Outcome UNCHANGED = new Outcome(Method.UNCHANGED, "", new Estimate(0, 0, 0));

  static Outcome loaded(String reason) {
    return new Outcome(Method.LOAD, reason, UNCHANGED.estimate());
  }

  /** Both as one, named for the method that does more. */
  Outcome and(Outcome other) {
    Set<String> reasons =
        new LinkedHashSet<>(List.of((reason + "; " + other.reason).split("; ", -1)));
    reasons.remove("");
    return new Outcome(
        method.compareTo(other.method) >= 0 ? method : other.method,
        String.join("; ", reasons),
        new Estimate(
            estimate.incrementalMillis() + other.estimate.incrementalMillis(),
            estimate.recomputeMillis() + other.estimate.recomputeMillis(),
            Math.max(estimate.changedShare(), other.estimate.changedShare())));
  }
}
