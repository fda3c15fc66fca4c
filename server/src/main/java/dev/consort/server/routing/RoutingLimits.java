package dev.consort.server.routing;

import java.time.Duration;

/**
 * The bounds of routing.
 *
 * @param queueResults the most results that one subscription keeps
 * @param queueBytes the most that those may take
 * @param fanOutCharacters the most that all the results of one message may take
 * @param idempotencyKeys how many of the latest keys are remembered
 * @param timeout how long one request to a webhook may take, from connecting to its last byte
 * @param firstPause the wait before the first retry; each later one doubles
 */
record RoutingLimits(
    int subscriptions,
    long queueResults,
    long queueBytes,
    long fanOutCharacters,
    int idempotencyKeys,
    Duration timeout,
    Duration firstPause,
    Duration longestPause) {
  static final RoutingLimits DEFAULT =
      new RoutingLimits(
          100_000,
          100_000,
          64L << 20,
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
