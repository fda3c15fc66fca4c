package dev.consort.planner;

import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import java.util.List;
import java.util.function.ToLongFunction;

/** The two ways to bring one kind of stratum up to date. */
public interface Maintenance {
  /** Computes each node's {@link Table#fresh} table from its inputs' present rows. */
  List<Step> build();

  /** Computes each node's change from its inputs' changes, and adds it to the node's rows. */
  List<Step> maintain();

  /** What the two cost, beyond reading the inputs. */
  Effort effort();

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
