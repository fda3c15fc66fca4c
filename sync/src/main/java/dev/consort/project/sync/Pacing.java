package dev.consort.project.sync;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a follower from taking a small machine away from the application. Writes follow each other
 * at once while they take less than a share of the time. Beyond that, transactions are left to
 * gather between them, which costs little latency, since a write takes about as long for one
 * transaction as for many.
 */
final class Pacing {
  private static final double MOST_CREDIT = (double) TimeUnit.MILLISECONDS.toNanos(5);

  /** A follower that is behind has long writes, and is hardly slowed by this. */
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

  private final double share;
  private double credit = MOST_CREDIT;
  private long settledAt;

  /** Half of the time, unless there is a core to spare beside one for the application. */
  Pacing(int cores, long now) {
    this.share = cores > 2 ? 1 : 0.5;
    this.settledAt = now;
  }

  /** How long to pause after work between two readings of {@link System#nanoTime}. */
  long pauseAfter(long start, long end) {
    credit =
        Math.min(MOST_CREDIT, credit + share * (start - settledAt)) - (1 - share) * (end - start);
    credit = Math.max(credit, -share * LONGEST_PAUSE);
    settledAt = end;
    return credit < 0 ? (long) (-credit / share) : 0;
  }
}
