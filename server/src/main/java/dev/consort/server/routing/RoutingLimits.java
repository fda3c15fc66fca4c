package dev.consort.server.routing;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/**
 * The bounds of routing.
 *
 * @param queue the most that one subscription keeps
 * @param allQueues the most that all keep together
 * @param fanOutCharacters the most that all the results of one message may take
 * @param idempotencyKeys how many of the latest keys are remembered
 * @param timeout how long one request to a webhook may take, from connecting to its last byte
 * @param firstPause the wait before the first retry; each later one doubles
 */
record RoutingLimits(
    int subscriptions,
    Fill queue,
    Fill allQueues,
    long fanOutCharacters,
    int idempotencyKeys,
    Duration timeout,
    Duration firstPause,
    Duration longestPause) {
  /** A number of results, and their size. */
  record Fill(long results, long bytes) {
    static Fill read(ResultSet row) throws SQLException {
      return new Fill(row.getLong("kept"), row.getLong("bytes"));
    }

    boolean exceeds(Fill most) {
      return results > most.results || bytes > most.bytes;
    }

    Fill withoutOne(long size) {
      return new Fill(results - 1, bytes - size);
    }
  }

  static final RoutingLimits DEFAULT =
      new RoutingLimits(
          100_000,
          new Fill(100_000, 64L << 20),
          new Fill(10_000_000, 4L << 30),
          256L << 20,
          100_000,
          Duration.ofSeconds(10),
          Duration.ofMillis(250),
          Duration.ofMinutes(1));

  /** The wait after so many failures in a row. */
  Duration pause(int failures) {
    Duration doubled = firstPause.multipliedBy(1L << Math.min(failures - 1, 30));
    return doubled.compareTo(longestPause) < 0 ? doubled : longestPause;
  }
}
