package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.groups.AggregateMaintenance;
import dev.consort.planner.groups.ExcuseRounding;
import dev.consort.planner.groups.TopMaintenance;
import dev.consort.planner.groups.WindowMaintenance;
import dev.consort.planner.recursion.FixpointMaintenance;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans one stratum at a time, just before it runs, when the true sizes of its inputs' changes are
 * known.
 */
public final class Planner {
  /** Below this difference estimates are noise, and maintaining disturbs less. */
  private static final double TIE_MILLIS = 25;

  private final Traits traits;
  private final Strategy strategy;
  private final Situation situation;

  public Planner(Traits traits, Strategy strategy, Situation situation) {
    this.traits = traits;
    this.strategy = strategy;
    this.situation = situation;
  }

  /** Does as little as the stratum's edits and its inputs' changes allow. */
  public StratumPlan plan(Stratum stratum) {
    if (situation.isEdited(stratum)) {
      boolean isNew = stratum.names().stream().allMatch(name -> situation.stored(name).isEmpty());
      return rebuild(stratum, isNew ? "new definition" : "definition edited");
    }
    List<String> reshaped = stratum.reads().stream().filter(situation::isCreated).toList();
    if (!reshaped.isEmpty()) {
      return rebuild(stratum, "columns changed in " + Relation.shownNames(reshaped));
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

  private StratumPlan choose(Stratum stratum, String reason) {
    Nullability nullability = Nullability.of(stratum, situation);
    Maintenance maintenance = maintenance(stratum, nullability);
    Estimate estimate = new Estimator(traits, situation).both(stratum, maintenance.effort());
    boolean maintains =
        switch (strategy) {
          case INCREMENTAL -> true;
          case RECOMPUTE -> false;
          case AUTO -> estimate.incrementalMillis() <= estimate.recomputeMillis() + TIE_MILLIS;
        };
    if (!maintains) {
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
        maintenance::outcome);
  }

  private Maintenance maintenance(Stratum stratum, Nullability nullability) {
    if (stratum instanceof Stratum.Fixpoint fixpoint) {
      List<Node.Distinct> members =
          fixpoint.nodes().stream()
              .map(node -> node.withInput(nullability.sharpen(node.input())))
              .toList();
      return new FixpointMaintenance(members, nullability, situation, traits, strategy);
    }
    Node defined = ((Stratum.Single) stratum).node();
    Node node = defined.withInput(nullability.sharpen(defined.input()));
    if (node instanceof Node.Bag bag) {
      return new BagMaintenance(bag, nullability.matching(bag), situation);
    }
    if (node instanceof Node.Distinct set) {
      return new SetMaintenance(set, nullability.matching(set), situation);
    }
    if (node instanceof Node.Aggregate aggregate) {
      return new AggregateMaintenance(aggregate, nullability.matching(node), situation, traits);
    }
    if (node instanceof Node.Window window) {
      return new WindowMaintenance(window, nullability.matching(node), situation, traits);
    }
    if (node instanceof Node.Top top) {
      return new TopMaintenance(top, nullability.matching(node), situation, traits);
    }
    throw new IllegalArgumentException("not a derived node: " + node.name());
  }
}
