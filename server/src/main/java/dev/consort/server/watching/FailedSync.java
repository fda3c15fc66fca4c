package dev.consort.server.watching;

import dev.consort.algebra.errors.Problem;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * A sync that failed, and what it may be waiting for other than a save.
 *
 * @param version the latest when it began
 * @param stalled what was stalled then
 * @param retryAt the {@link System#nanoTime} before which it is not worth another try
 */
record FailedSync(Problem.Category category, long version, Set<String> stalled, long retryAt) {
  private static final long LEAST_PAUSE = TimeUnit.SECONDS.toNanos(2);
  private static final int PAUSE_PER_TRY = 10;

  /** One that began at that {@link System#nanoTime}, and has just ended. */
  static FailedSync of(List<Problem> cause, long version, Set<String> stalled, long start) {
    long now = System.nanoTime();
    Problem.Category category = cause.get(0).category();
    long pause = isOutage(category) ? 0 : PAUSE_PER_TRY * (now - start);
    return new FailedSync(category, version, stalled, now + Math.max(LEAST_PAUSE, pause));
  }

  /**
   * A later version may have mended the rows that it failed on, or be a sync of the same files by
   * hand.
   */
  boolean isWorthRetrying(long latestVersion, Set<String> stalledNow) {
    return !stalledNow.equals(stalled)
        || (System.nanoTime() - retryAt >= 0 && (isOutage(category) || latestVersion != version));
  }

  private static boolean isOutage(Problem.Category category) {
    return category == Problem.Category.DATABASE || category == Problem.Category.BUSY;
  }
}
