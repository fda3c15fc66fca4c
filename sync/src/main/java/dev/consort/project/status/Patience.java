package dev.consort.project.status;

import dev.consort.algebra.plan.PlanningClock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Says when something that failed is worth another try. A try holds up all other writes, so each
 * fault gets about a tenth of the time at most.
 */
public final class Patience {
  private static final int PAUSE_PER_TRY = 10;
  private static final long LONGEST_PAUSE = TimeUnit.MINUTES.toNanos(1);

  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();

  /** Whether this process has seen it fail. */
  public boolean knows(String subject) {
    return dueAt.containsKey(subject);
  }

  public boolean isDue(String subject) {
    Long due = dueAt.get(subject);
    return due == null || !PlanningClock.IS_READ || System.nanoTime() - due >= 0;
  }

  /** Notes that a try has failed, which began at that {@link System#nanoTime}. */
  public void failed(String subject, long start) {
    long now = System.nanoTime();
    dueAt.put(subject, now + Math.min(LONGEST_PAUSE, PAUSE_PER_TRY * (now - start)));
  }
}
