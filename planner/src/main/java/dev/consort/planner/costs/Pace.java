package dev.consort.planner.costs;

/**
 * What a node's past runs took, as multiples of their estimates. Each is 0 until a run has been
 * long enough to tell.
 */
public record Pace(double building, double maintaining) {
  public static final Pace UNKNOWN = new Pace(0, 0);

  /** One odd run, as on a busy machine, moves a known pace by at most the root of this. */
  private static final double MOST_SURPRISE = 9;

  public double ofBuilding() {
    return building > 0 ? building : 1;
  }

  /** What makes a node slow to build makes it slow to maintain, until a run shows otherwise. */
  public double ofMaintaining() {
    return maintaining > 0 ? maintaining : ofBuilding();
  }

  public Pace afterBuilding(double ratio) {
    return new Pace(blend(building, ratio), maintaining);
  }

  public Pace afterMaintaining(double ratio) {
    return new Pace(building, blend(maintaining, ratio));
  }

  private static double blend(double known, double ratio) {
    return known == 0
        ? ratio
        : known * Math.sqrt(Math.max(1 / MOST_SURPRISE, Math.min(MOST_SURPRISE, ratio / known)));
  }
}
