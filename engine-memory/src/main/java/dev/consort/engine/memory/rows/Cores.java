package dev.consort.engine.memory.rows;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spreads bulk work over the processors.
 *
 * <p>A thread that is woken can take milliseconds to get a core of its own, which is as long as
 * much of this work lasts. So the helpers stay awake for a moment after each job, and give way
 * meanwhile to any other thread.
 */
@SuppressWarnings(
    "ThreadPriorityCheck") // Yielding only spares other threads; nothing relies on it.
public final class Cores {
  private static final long AWAKE_NANOS = 15_000_000;

  /** The one job that the helpers are offered. A caller that finds another there works alone. */
  private static final AtomicReference<@Nullable Job> OFFERED = new AtomicReference<>();

  private static final List<Thread> HELPERS =
      IntStream.range(1, Runtime.getRuntime().availableProcessors())
          .mapToObj(Cores::start)
          .toList();

  private Cores() {}

  /**
   * Runs some work on this thread, as core 0, and on each other core that is free. The work must
   * take its parts from a common supply, since the others may never start.
   */
  public static void run(IntConsumer work) {
    Job job = new Job(work);
    if (OFFERED.compareAndSet(null, job)) {
      HELPERS.forEach(LockSupport::unpark);
    }
    job.perform(0);
    OFFERED.compareAndSet(job, null);
    job.end();
  }

  /** Does each of so many parts once. */
  public static void each(int parts, IntConsumer part) {
    AtomicInteger next = new AtomicInteger();
    run(
        core -> {
          for (int own = next.getAndIncrement(); own < parts; own = next.getAndIncrement()) {
            part.accept(own);
          }
        });
  }

  private static Thread start(int core) {
    Thread helper = new Thread(() -> help(core), "consort-memory-" + core);
    helper.setDaemon(true);
    helper.start();
    return helper;
  }

  private static void help(int core) {
    long lastJob = 0;
    for (long idleSince = System.nanoTime(); ; ) {
      long joined = join(core, lastJob);
      if (joined != lastJob) {
        lastJob = joined;
        idleSince = System.nanoTime();
      } else if (System.nanoTime() - idleSince < AWAKE_NANOS) {
        Thread.yield();
      } else {
        LockSupport.park();
        idleSince = System.nanoTime();
      }
    }
  }

  /** Helps with the job on offer unless it is the last one, and gives its number. */
  private static long join(int core, long lastJob) {
    Job job = OFFERED.get();
    if (job == null || job.number == lastJob) {
      return lastJob;
    }
    job.assist(core);
    return job.number;
  }

  private static final class Job {
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final int ENDED = -1;

    final long number = NUMBERS.incrementAndGet();
    private final IntConsumer work;
    private final AtomicInteger helpers = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Job(IntConsumer work) {
      this.work = work;
    }

    void perform(int core) {
      try {
        work.accept(core);
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
      }
    }

    void assist(int core) {
      if (helpers.updateAndGet(count -> count == ENDED ? ENDED : count + 1) != ENDED) {
        perform(core);
        helpers.decrementAndGet();
      }
    }

    /** Waits for the helpers, which are at their last parts, and throws the first failure. */
    void end() {
      while (!helpers.compareAndSet(0, ENDED)) {
        Thread.yield();
      }
      if (failure.get() instanceof RuntimeException e) {
        throw e;
      } else if (failure.get() instanceof Error e) {
        throw e;
      }
    }
  }
}
