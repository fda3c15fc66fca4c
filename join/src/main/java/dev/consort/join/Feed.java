package dev.consort.join;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The rows of both inputs as they arrive. It is also the join's only clock. */
public interface Feed {
  /** The next batch, or null if none comes in time. An input's failure is thrown from here. */
  @Nullable Batch next(Duration patience);

  /** Whether {@link #next} would return at once. Disk work asks often, and stops if so. */
  boolean isReady();
}
