package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.edits.Adaptation;
import dev.consort.planner.edits.Explanation;
import dev.consort.planner.edits.Rewriter;
import dev.consort.planner.groups.ExcuseRounding;
import dev.consort.planner.recursion.FixpointMaintenance;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Plans one stratum at a time, just before it runs, when the true sizes of its inputs' changes are
 * known.
 */
public final class Planner {
  /** Below this difference estimates are noise, and maintaining disturbs less. */
  private static final double TIE_MILLIS = 25;

  /** A shorter run says more about warming up than about the node. */
  private static final double SHORTEST_LESSON_MILLIS = 100;

  private final Traits traits;
  private final Strategy strategy;
  private final Situation situation;
  private final Optional<Rewriter> rewriter;

  /** Without a rewriter, it recomputes whatever was edited. */
  public Planner(
      Traits traits, Strategy strategy, Situation situation, Optional<Rewriter> rewriter) {
    this.rewriter = rewriter;
    this.traits = traits;
    this.strategy = strategy;
    this.situation = situation;
  }

  /** Does as little as the stratum's edits and its inputs' changes allow. */
  public StratumPlan plan(Stratum stratum) {
    if (situation.isEdited(stratum)) {
      boolean isNew = stratum.names().stream().allMatch(name -> situation.stored(name).isEmpty());
      return redefine(stratum, isNew ? "new definition" : "definition edited");
    }
    List<String> reshaped = stratum.reads().stream().filter(situation::isCreated).toList();
    if (!reshaped.isEmpty()) {
      return redefine(stratum, "columns changed in " + Relation.shownNames(reshaped));
    }
    List<String> changed = stratum.reads().stream().filter(situation::hasChange).toList();
    return changed.isEmpty()
        ? StratumPlan.NOTHING
        : choose(stratum, "rows changed in " + Relation.shownNames(changed));
  }

  /** Builds the stratum anew, to find how its stored rows differ. It must not be committed. */
  public StratumPlan compare(Stratum stratum) {
    return rebuild(stratum, "rebuilt to compare", ExcuseRounding.in(stratum.nodes().get(0)));
  }

  /** Builds the stratum anew, whatever has changed. */
  public StratumPlan rebuild(Stratum stratum, String reason) {
    return rebuild(stratum, reason, List.of());
  }

  private StratumPlan rebuild(Stratum stratum, String reason, List<Step> afterBuilding) {
    Nullability nullability = Nullability.of(stratum, situation);
    Maintenance maintenance = maintenance(stratum, nullability);
    double cost = new Estimator(traits, situation).recomputing(stratum, maintenance.effort());
    List<Step> build = new ArrayList<>(maintenance.build());
    build.addAll(afterBuilding);
    return new StratumPlan(
        Method.RECOMPUTE,
        reason,
        new Estimate(Double.POSITIVE_INFINITY, cost, 1),
        nullability.byNode(),
        Rebuild.steps(stratum, build, situation));
  }

  private StratumPlan redefine(Stratum stratum, String reason) {
    if (rewriter.isEmpty() || strategy == Strategy.RECOMPUTE) {
      return rebuild(stratum, reason);
    }
    Nullability nullability = Nullability.of(stratum, situation);
    Rewriter.Finding finding = rewriter.get().search(stratum, nullability, traits, strategy);
    Adaptation best = finding.adaptation().orElse(null);
    Estimate estimate =
        best == null
            ? new Estimate(Double.POSITIVE_INFINITY, finding.recomputeMillis(), 1)
            : new Estimate(best.millis(), finding.recomputeMillis(), best.changedShare());
    StratumPlan plan =
        best != null && maintains(estimate)
            ? new StratumPlan(
                Method.ADAPT, reason, estimate, nullability.byNode(), best.steps().get())
            : rebuild(stratum, reason);
    return plan.explained(estimate, finding.explanation());
  }

  /**
   * Learns from how long a plan took. Call it once the stratum's outcome has been recorded.
   *
   * @param method what the plan turned out to do
   */
  public void learn(Stratum stratum, StratumPlan plan, Method method, double millis) {
    if (method == plan.method() && millis >= SHORTEST_LESSON_MILLIS) {
      Maintenance.Effort effort = maintenance(stratum, Nullability.of(stratum, situation)).effort();
      new Estimator(traits, situation).learn(stratum, effort, method, millis);
    }
  }

  private boolean maintains(Estimate estimate) {
    return switch (strategy) {
      case INCREMENTAL -> true;
      case RECOMPUTE -> false;
      case AUTO -> estimate.incrementalMillis() <= estimate.recomputeMillis() + TIE_MILLIS;
    };
  }

  private StratumPlan choose(Stratum stratum, String reason) {
    Nullability nullability = Nullability.of(stratum, situation);
    Maintenance maintenance = maintenance(stratum, nullability);
    Estimate estimate = new Estimator(traits, situation).both(stratum, maintenance.effort());
    if (!maintains(estimate)) {
      List<Step> steps = Rebuild.steps(stratum, maintenance.build(), situation);
      return new StratumPlan(Method.RECOMPUTE, reason, estimate, nullability.byNode(), steps);
    }
    String technique = maintenance.technique();
    return new StratumPlan(
        Method.INCREMENTAL,
        technique.isEmpty() ? reason : reason + "; " + technique,
        estimate,
        nullability.byNode(),
        maintenance.maintain(),
        maintenance::outcome,
        Explanation.NONE);
  }

  private Maintenance maintenance(Stratum stratum, Nullability nullability) {
    if (stratum instanceof Stratum.Fixpoint fixpoint) {
      return FixpointMaintenance.of(fixpoint, nullability, situation, traits, strategy);
    }
    Node node = ((Stratum.Single) stratum).node();
    return Maintenance.of(
        node.withInput(nullability.sharpen(node.input())),
        nullability.matching(node),
        situation,
        traits);
  }
}
