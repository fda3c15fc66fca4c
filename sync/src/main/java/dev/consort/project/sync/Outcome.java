package dev.consort.project.sync;

import dev.consort.algebra.plan.Method;
import dev.consort.planner.Estimate;
import dev.consort.planner.edits.Explanation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a write did to one node, and why. */
record Outcome(Method method, String reason, Estimate estimate, Explanation explanation) {
  static final Outcome UNCHANGED =
      new Outcome(Method.UNCHANGED, "", new Estimate(0, 0, 0), Explanation.NONE);

  static Outcome loaded(String reason) {
    return of(Method.LOAD, reason);
  }

  static Outcome of(Method method, String reason) {
    return new Outcome(method, reason, UNCHANGED.estimate(), Explanation.NONE);
  }

  /** As part of a whole that is named for another part. */
  Outcome aside() {
    double millis =
        method == Method.RECOMPUTE ? estimate.recomputeMillis() : estimate.incrementalMillis();
    return new Outcome(
        Method.UNCHANGED,
        "",
        new Estimate(millis, estimate.recomputeMillis(), estimate.changedShare()),
        explanation);
  }

  /** As that of a node which settles a key. Users wrote none of its rules, so none is shown. */
  Outcome ofKey() {
    return new Outcome(
        method,
        method == Method.UNCHANGED ? "" : "conflicts settled again",
        estimate,
        Explanation.NONE);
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
            Math.max(estimate.changedShare(), other.estimate.changedShare())),
        explanation.and(other.explanation));
  }
}
