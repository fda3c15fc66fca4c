package dev.consort.planner;

import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.edits.EditExplanation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The two plans for one kind of change of data under a stratum. Each is written when first chosen.
 */
final class ChangePlans {
  private final Stratum stratum;
  private final Map<String, List<Boolean>> nullable;
  private final Maintenance maintenance;
  private final String cause;
  private final String causeAndTechnique;
  private @Nullable List<Step> maintaining;
  private @Nullable List<Step> rebuilding;

  ChangePlans(StratumOutline outline, Situation situation, Traits traits, Strategy strategy) {
    // The write goes on, and the second plan may be asked for only by a later one.
    Situation frozen = situation.asNowFor(outline);
    this.stratum = outline.stratum();
    Nullability nullability = Nullability.of(stratum, frozen);
    this.nullable = nullability.byNode();
    this.maintenance = Maintenance.of(stratum, nullability, frozen, traits, strategy);
    this.cause =
        "rows changed in " + frozen.shownNames(outline.inputs().stream().filter(frozen::hasChange));
    String technique = maintenance.technique();
    this.causeAndTechnique = technique.isEmpty() ? cause : cause + "; " + technique;
  }

  Maintenance.Effort effort(Situation situation) {
    return maintenance.effort(situation);
  }

  StratumPlan maintain(Estimate estimate) {
    if (maintaining == null) {
      maintaining = List.copyOf(maintenance.maintain());
    }
    return new StratumPlan(
        Method.INCREMENTAL,
        causeAndTechnique,
        estimate,
        nullable,
        maintaining,
        maintenance::outcome,
        EditExplanation.NONE);
  }

  StratumPlan rebuild(Estimate estimate, Situation situation) {
    if (rebuilding == null) {
      rebuilding = List.copyOf(Rebuild.steps(stratum, maintenance.build(), situation));
    }
    return new StratumPlan(Method.RECOMPUTE, cause, estimate, nullable, rebuilding);
  }

  /** Whether the plans written so far are those that {@code fresh} would write. */
  boolean areLike(ChangePlans fresh, Situation situation) {
    return nullable.equals(fresh.nullable)
        && causeAndTechnique.equals(fresh.causeAndTechnique)
        && (maintaining == null || maintaining.equals(fresh.maintenance.maintain()))
        && (rebuilding == null
            || rebuilding.equals(Rebuild.steps(stratum, fresh.maintenance.build(), situation)));
  }
}
