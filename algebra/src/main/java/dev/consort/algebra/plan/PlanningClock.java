package dev.consort.algebra.plan;

/**
 * Whether measured times may steer plans. Tests set {@code consort.untimed}, so that plans repeat.
 */
public final class PlanningClock {
  public static final boolean IS_READ = !Boolean.getBoolean("consort.untimed");

  private PlanningClock() {}
}
