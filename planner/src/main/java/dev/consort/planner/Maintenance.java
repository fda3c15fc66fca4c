package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.alternation.AlternationMaintenance;
import dev.consort.planner.groups.AggregateMaintenance;
import dev.consort.planner.groups.TopMaintenance;
import dev.consort.planner.groups.WindowMaintenance;
import dev.consort.planner.recursion.FixpointMaintenance;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The two ways to bring one kind of stratum up to date. Their steps are kept for later writes, so
 * they may depend only on what {@link KnownPlans} tells situations apart by.
 */
public interface Maintenance {
  static Maintenance of(
      Stratum stratum,
      Nullability nullability,
      Situation situation,
      Traits traits,
      Strategy strategy) {
    if (stratum instanceof Stratum.Fixpoint fixpoint) {
      return FixpointMaintenance.of(fixpoint, nullability, situation, traits, strategy);
    }
    if (stratum instanceof Stratum.Alternation alternation) {
      return new AlternationMaintenance(alternation, nullability, situation);
    }
    Node node = ((Stratum.Single) stratum).node();
    Node sharpened = node.withInput(nullability.sharpen(node.input()));
    return of(sharpened, nullability.matching(node), situation, traits);
  }

  /** For a node outside any recursion. */
  static Maintenance of(Node node, Matching matching, Situation situation, Traits traits) {
    if (node instanceof Node.Bag bag) {
      return new BagMaintenance(bag, matching, situation);
    }
    if (node instanceof Node.Distinct set) {
      return new SetMaintenance(set, matching, situation, traits);
    }
    if (node instanceof Node.Aggregate aggregate) {
      return new AggregateMaintenance(aggregate, matching, situation, traits);
    }
    if (node instanceof Node.Window window) {
      return new WindowMaintenance(window, matching, situation, traits);
    }
    if (node instanceof Node.Top top) {
      return new TopMaintenance(top, matching, situation, traits);
    }
    throw new IllegalArgumentException("not a derived node: " + node.name());
  }

  /** Computes each node's {@link Table#fresh} table from its inputs' present rows. */
  List<Step> build();

  /** Computes each node's change from its inputs' changes, and adds it to the node's rows. */
  List<Step> maintain();

  /** What the two cost, beyond reading the inputs, in this write or a later one. */
  Effort effort(Situation now);

  /** How {@link #maintain} works, where users would want to know; otherwise the empty text. */
  default String technique() {
    return "";
  }

  /** What {@link #maintain} turned out to do, from the sizes of its tables, or the empty text. */
  default String outcome(ToLongFunction<Table> sizes) {
    return "";
  }

  /**
   * The shape of a stratum's cost.
   *
   * @param statements how many maintaining takes
   * @param passes how often maintaining passes over the stored rows and the inputs
   * @param buildWork the work of building one row, where 1 is a plain join's
   * @param changeWork the work of maintaining, per share changed, as a multiple of building's
   */
  record Effort(int statements, double passes, double buildWork, double changeWork) {}
}
