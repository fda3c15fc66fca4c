package dev.consort.project.browsing;

import dev.consort.engine.Deadline;
import java.time.Duration;
import java.util.function.Supplier;

/** How long the database may work for one reader. */
public record TimeLimit(Duration duration) {
  /** Does some reading on this thread, or throws a problem of category {@code LIMIT}. */
  public <T> T on(Supplier<T> reading) {
    return Deadline.within(duration, reading);
  }
}
