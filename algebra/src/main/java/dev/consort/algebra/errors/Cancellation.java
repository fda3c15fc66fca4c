package dev.consort.algebra.errors;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread stop one thread's work, because its caller has left or its time is up. It
 * belongs to the thread, since one piece of work may open several transactions.
 *
 * <pre>{@code
 * Cancellation cancellation = Cancellation.current();       // once, outside the loop
 * while (...) cancellation.check();                         // one volatile read
 * try (var watch = cancellation.watch(statement::cancel)) { ... } // for a call that blocks
 * }</pre>
 *
 * Stopped work fails with a {@link ConsortException}, and is undone like any other that fails.
 */
public final class Cancellation {
  /** A blocking call has this long to end by itself, so a rollback is never stopped. */
  private static final long GRACE_MILLIS = 250;

  private static final Problem ABANDONED =
      Problem.of(Problem.Category.BUSY, "the work was stopped, because its caller has left");

  private static final Cancellation NEVER = new Cancellation();
  private static final ThreadLocal<Cancellation> CURRENT = ThreadLocal.withInitial(() -> NEVER);
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Problem reason;

  /** Ends a call that blocks, from another thread. It may be called several times. */
  @FunctionalInterface
  public interface Stop {
    void stop() throws Exception;
  }

  /** Makes a cancellation {@link #current} until it is closed. */
  public interface Binding extends AutoCloseable {
    @Override
    void close();
  }

  /** That of the work on this thread. Outside {@link #during} it is one that never fires. */
  public static Cancellation current() {
    return CURRENT.get();
  }

  /** Does work that must not stop halfway, such as a commit and all that follows from it. */
  public static <T> T ignoring(Supplier<T> work) {
    return NEVER.during(work);
  }

  /** Does some work, which stops at the limit or with the work that it is a part of. */
  public static <T> T within(Duration limit, Supplier<T> work) {
    Cancellation outer = current();
    Cancellation inner = new Cancellation();
    String message = "stopped after the time limit of " + limit.toSeconds() + " s";
    Future<?> alarm =
        TIMER.schedule(
            () ->
                inner.cancel(
                    Problem.of(Problem.Category.LIMIT, message).coded(Problem.Code.TIME_LIMIT)),
            limit.toMillis(),
            TimeUnit.MILLISECONDS);
    try (Watch unused = outer.watch(() -> inner.cancel(outer.reason))) {
      return inner.during(work);
    } finally {
      alarm.cancel(false);
    }
  }

  /** Does some work on this thread, for which this is {@link #current}. */
  public <T> T during(Supplier<T> work) {
    try (Binding unused = bind()) {
      return work.get();
    }
  }

  /** As {@link #during}, for work that throws checked exceptions. */
  public Binding bind() {
    Cancellation outer = CURRENT.get();
    CURRENT.set(this);
    return () -> CURRENT.set(outer);
  }

  /** Stops the work, from any thread, because nobody waits for it any longer. */
  public void abandon() {
    cancel(ABANDONED);
  }

  /** Whether a failure is the one that {@link #abandon} causes. */
  public static boolean isAbandonment(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ConsortException stopped && stopped.problems().contains(ABANDONED)) {
        return true;
      }
    }
    return false;
  }

  /** Throws if the work is to stop. Any thread that helps with the work may call it. */
  public void check() {
    Problem cause = reason;
    if (cause != null) {
      throw cause.exception();
    }
  }

  /** Says how to end a call that blocks, until the result is closed. */
  @SuppressWarnings("ReferenceEquality")
  public Watch watch(Stop stop) {
    Watch watch = new Watch(stop);
    if (this != NEVER) {
      watches.add(watch);
      if (reason != null) {
        watch.fire();
      }
    }
    return watch;
  }

  private void cancel(@Nullable Problem cause) {
    if (reason == null) {
      reason = cause;
      watches.forEach(Watch::fire);
    }
  }

  /** Once closed, it stops nothing, so it cannot hit a later call on the same connection. */
  public final class Watch implements AutoCloseable {
    private final Stop stop;
    private @Nullable Future<?> stopping;
    private boolean isClosed;

    private Watch(Stop stop) {
      this.stop = stop;
    }

    @Override
    public synchronized void close() {
      isClosed = true;
      watches.remove(this);
      if (stopping != null) {
        stopping.cancel(false);
      }
    }

    /** Again and again, since a driver ignores a stop that comes before its call has begun. */
    private synchronized void fire() {
      if (stopping == null && !isClosed) {
        stopping =
            TIMER.scheduleWithFixedDelay(
                this::attempt, GRACE_MILLIS, GRACE_MILLIS, TimeUnit.MILLISECONDS);
      }
    }

    private synchronized void attempt() {
      try {
        if (!isClosed) {
          stop.stop();
        }
      } catch (Exception unreachable) {
        // The next attempt may get through, and the call fails by itself if none does.
      }
    }
  }

  private static ScheduledThreadPoolExecutor timer() {
    var timer =
        new ScheduledThreadPoolExecutor(
            2,
            work -> {
              var thread = new Thread(work, "cancellation");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }
}
