package dev.consort.engine;

import dev.consort.algebra.errors.Cancellation;
import java.time.Duration;

/** A time after which one thread's work is cancelled. */
public final class Deadline {
  private Deadline() {}

  /** Does some reading, or throws once it runs past the limit. */
  public static void within(Duration limit, Runnable reading) {
    Cancellation.within(
        limit,
        () -> {
          reading.run();
          return true;
        });
  }
}
