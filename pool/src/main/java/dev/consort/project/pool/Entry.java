package dev.consort.project.pool;

import dev.consort.algebra.Node;
import dev.consort.planner.Statistics;
import java.util.Map;

/**
 * The rows of one node of a query, as they were when the relations under it had these stamps.
 *
 * @param node named after its definition, and so after those of the query's nodes that it reads
 * @param query the text that it was first computed for
 * @param platform where it was computed, or the empty text if that makes no difference
 * @param millis what computing it took, and so what each use saves
 * @param lastUse on a clock that each use of the pool moves on by one
 */
record Entry(
    Node node,
    String query,
    String platform,
    Map<String, Long> stamps,
    Statistics statistics,
    double millis,
    long uses,
    long lastUse)
    implements Note {
  /** An entry loses half its worth while the pool is used so often without it. */
  private static final double HALF_LIFE = 50;

  /** About twice what saving a change costs the write that made it. */
  private static final double MILLIS_PER_CHANGE = 10;

  private static final int FEWEST_CHANGES = 3;
  private static final int MOST_CHANGES = 32;

  /** Whether it reads only relations. Only such an entry is maintained, or rewritten over. */
  boolean isDirect() {
    return stamps.keySet().containsAll(node.reads());
  }

  /** How many changes of one relation are worth saving for it while it is not used. */
  int patience() {
    return isDirect()
        ? (int) Math.min(MOST_CHANGES, FEWEST_CHANGES + millis / MILLIS_PER_CHANGE)
        : 0;
  }

  /** The time that it can be expected to save. */
  double saving(long clock) {
    return millis * (double) uses * Math.pow(0.5, (double) (clock - lastUse) / HALF_LIFE);
  }

  Entry usedAt(long clock) {
    return new Entry(node, query, platform, stamps, statistics, millis, uses + 1, clock);
  }

  Entry caughtUp(Map<String, Long> newStamps, Statistics newStatistics) {
    return new Entry(node, query, platform, newStamps, newStatistics, millis, uses, lastUse);
  }
}
