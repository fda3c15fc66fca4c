package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Nullability;
import dev.consort.planner.Rebuild;
import dev.consort.planner.Situation;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.rewriting.Library;
import java.util.List;

/** All that the planning of one edited stratum has at hand. */
record Workbench(
    Situation situation,
    Nullability nullability,
    StoredResults stored,
    Library library,
    Prices prices,
    Strategy strategy,
    ShownNames names) {
  /** How a node's input becomes its rows. The input's terms are run as they are. */
  Maintenance maintenance(Node node) {
    return Maintenance.of(node, nullability.matching(node), situation, prices.traits());
  }

  /** Builds a node from its definition. */
  List<Step> rebuilding(Node node) {
    return Rebuild.steps(new Stratum.Single(node), maintenance(node).build(), situation);
  }

  RuleText text() {
    return new RuleText(stored::width, names);
  }
}
