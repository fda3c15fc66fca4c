package dev.consort.project.pool;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.Statistics;
import dev.consort.planner.StratumPlan;
import dev.consort.project.catalog.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The maintenance of an entry, as a write would maintain a view, by all its changes at once.
 *
 * @param changed the relations whose changes did not cancel
 * @param nullable the columns that can now hold nulls
 */
record CatchUp(Stage.Way way, List<String> changed, List<Boolean> nullable) {
  /** The entry's rows must have been fetched. */
  static CatchUp run(Entry entry, Catalog catalog, PendingChanges history) {
    Node node = entry.node();
    Stratum stratum = new Stratum.Single(node);
    Map<String, Statistics> statistics = new HashMap<>(catalog.state().statistics());
    statistics.put(node.name(), entry.statistics());
    Situation since = new Situation(List.of(stratum), statistics, Map.of());
    for (String relation : node.reads()) {
      since.recordChange(
          relation, history.replay(relation, entry), since.statistics(relation).nullable());
    }
    StratumPlan plan =
        new Planner(catalog.traits(), Strategy.AUTO, since, Optional.empty()).plan(stratum);
    catalog.transaction().run(plan.steps());
    return new CatchUp(
        plan.method() == Method.RECOMPUTE ? Stage.Way.COMPUTED : Stage.Way.MAINTAINED,
        node.reads().stream().filter(since::hasChange).toList(),
        plan.nullable().getOrDefault(node.name(), entry.statistics().nullable()));
  }
}
