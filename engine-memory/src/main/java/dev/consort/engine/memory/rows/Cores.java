package dev.consort.engine.memory.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Spreads bulk work over the processors. */
public final class Cores {
  public static final int COUNT = Runtime.getRuntime().availableProcessors();

  private Cores() {}

  /**
   * Runs some work on this thread, as core 0, and on each other core that is free. The work must
   * take its parts from a common supply, since the others may never start.
   */
  public static void run(IntConsumer work) {
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    IntConsumer guarded =
        core -> {
          try {
            work.accept(core);
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<ForkJoinTask<?>> others = new ArrayList<>();
    for (int core = 1; core < COUNT; core++) {
      int own = core;
      others.add(ForkJoinTask.adapt(() -> guarded.accept(own)).fork());
    }
    guarded.accept(0);
    others.forEach(ForkJoinTask::quietlyJoin);
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    } else if (failure.get() instanceof Error e) {
      throw e;
    }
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
}
