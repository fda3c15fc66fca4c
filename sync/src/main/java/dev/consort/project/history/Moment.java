package dev.consort.project.history;

import dev.consort.project.catalog.State;
import java.time.Instant;

/**
 * One version.
 *
 * @param mark tells it from any other version of its number
 * @param second when it was made, since 1970
 * @param isStalled whether some derived rows were those of an earlier version
 */
public record Moment(long version, long mark, long second, boolean isStalled) {
  static Moment of(State state, long second) {
    return new Moment(state.version(), state.mark(), second, !state.stalls().nodes().isEmpty());
  }

  public String time() {
    return Instant.ofEpochSecond(second).toString();
  }
}
