package dev.consort.planner.rewriting;

import dev.consort.algebra.plan.PlanningClock;

/**
 * How long a search may go on.
 *
 * @param patience the steps that it may take without finding better
 * @param haste the same, once its time is up
 * @param share of the best plan's estimate, the time that it may take
 */
public record Budget(int patience, int haste, int mostSteps, double share) {
  public static final Budget DEFAULT =
      new Budget(12, 3, 200, PlanningClock.IS_READ ? 0.02 : Double.POSITIVE_INFINITY);

  /** So many steps however long they take, which makes a search repeat exactly. */
  public static Budget ofSteps(int steps) {
    return new Budget(steps, steps, steps, Double.POSITIVE_INFINITY);
  }
}
