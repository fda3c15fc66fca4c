package dev.consort.project.browsing;

import dev.consort.engine.Deadline;
import java.time.Duration;

/** How long the database may work for one reader. */
public record TimeLimit(Duration duration) {
  /** Does some reading on this thread, or throws a problem of category {@code LIMIT}. */
  public void on(Runnable reading) {
    Deadline.within(duration, reading);
  }
}
