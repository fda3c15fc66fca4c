package dev.consort.project.history;

import java.time.Instant;

/**
 * One version.
 *
 * @param mark tells it from any other version of its number
 * @param second when it was made, since 1970
 */
public record Moment(long version, long mark, long second) {
  public String time() {
    return Instant.ofEpochSecond(second).toString();
  }
}
