package dev.consort.planner;

import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.edits.Adaptation;
import dev.consort.planner.edits.Rewriter;
import dev.consort.planner.groups.ExcuseRounding;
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

  /** The same for an engine so quick that whole rebuilds take less than that. */
  private static final double TIE_STATEMENTS = 1000;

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
    StratumOutline outline = situation.outline(stratum);
    boolean isReached = false;
    for (String input : outline.inputs()) {
      if (situation.isCreated(input)) {
        List<String> reshaped = outline.inputs().stream().filter(situation::isCreated).toList();
        return redefine(stratum, "columns changed in " + situation.shownNames(reshaped.stream()));
      }
      isReached |= situation.hasChange(input);
    }
    return isReached && !IdleStrata.staysAsItIs(stratum, situation)
        ? choose(outline)
        : StratumPlan.NOTHING;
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
    Maintenance maintenance = Maintenance.of(stratum, nullability, situation, traits, strategy);
    double cost =
        new Estimator(traits, situation, stratum).recomputing(maintenance.effort(situation));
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
      Nullability nullability = Nullability.of(stratum, situation);
      Maintenance maintenance = Maintenance.of(stratum, nullability, situation, traits, strategy);
      new Estimator(traits, situation, stratum)
          .learn(maintenance.effort(situation), method, millis);
    }
  }

  private boolean maintains(Estimate estimate) {
    return switch (strategy) {
      case INCREMENTAL -> true;
      case RECOMPUTE -> false;
      case AUTO ->
          estimate.incrementalMillis()
              <= estimate.recomputeMillis()
                  + Math.min(TIE_MILLIS, TIE_STATEMENTS * traits.statementMillis());
    };
  }

  private StratumPlan choose(StratumOutline outline) {
    ChangePlans plans = outline.plans().find(situation, traits, strategy);
    Estimate estimate = new Estimator(traits, situation, outline).both(plans.effort(situation));
    return maintains(estimate) ? plans.maintain(estimate) : plans.rebuild(estimate, situation);
  }
}
