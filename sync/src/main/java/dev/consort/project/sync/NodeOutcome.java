package dev.consort.project.sync;

import dev.consort.algebra.plan.Method;
import dev.consort.planner.Estimate;
import dev.consort.planner.edits.EditExplanation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a write did to one node, and why. */
record NodeOutcome(Method method, String reason, Estimate estimate, EditExplanation explanation) {
  static final NodeOutcome UNCHANGED =
      new NodeOutcome(Method.UNCHANGED, "", new Estimate(0, 0, 0), EditExplanation.NONE);

  static NodeOutcome loaded(String reason) {
    return of(Method.LOAD, reason);
  }

  static NodeOutcome of(Method method, String reason) {
    return new NodeOutcome(method, reason, UNCHANGED.estimate(), EditExplanation.NONE);
  }

  /** As part of a whole that is named for another part. */
  NodeOutcome aside() {
    double millis =
        method == Method.RECOMPUTE ? estimate.recomputeMillis() : estimate.incrementalMillis();
    return new NodeOutcome(
        Method.UNCHANGED,
        "",
        new Estimate(millis, estimate.recomputeMillis(), estimate.changedShare()),
        explanation);
  }

  /** As that of a node which settles a key. Users wrote none of its rules, so none is shown. */
  NodeOutcome ofKey() {
    return new NodeOutcome(
        method,
        method == Method.UNCHANGED ? "" : "conflicts settled again",
        estimate,
        EditExplanation.NONE);
  }

  /** Both as one, named for the method that does more. */
  NodeOutcome and(NodeOutcome other) {
    Set<String> reasons =
        new LinkedHashSet<>(List.of((reason + "; " + other.reason).split("; ", -1)));
    reasons.remove("");
    return new NodeOutcome(
        method.compareTo(other.method) >= 0 ? method : other.method,
        String.join("; ", reasons),
        new Estimate(
            estimate.incrementalMillis() + other.estimate.incrementalMillis(),
            estimate.recomputeMillis() + other.estimate.recomputeMillis(),
            Math.max(estimate.changedShare(), other.estimate.changedShare())),
        explanation.and(other.explanation));
  }
}
