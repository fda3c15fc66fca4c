package dev.consort.server.routing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.broker.Outcome;
import dev.consort.server.http.Json;

/** The answer to a message, and whether an earlier request had it first. */
record Receipt(String json, boolean isReplay) {
  /** Receipts are stored, so they stay small however many subscriptions fail. */
  private static final int MOST_LISTED_FAILURES = 10;

  static Receipt of(long message, Outcome outcome) {
    ObjectNode json = Json.object().put("message", message);
    json.put("results", outcome.deliveries().size()).put("failed", outcome.failures().size());
    outcome.failures().stream()
        .limit(MOST_LISTED_FAILURES)
        .forEach(
            failure ->
                json.withArrayProperty("failures")
                    .addObject()
                    .put("subscription", failure.subscription())
                    .put("error", Language.describe(failure)));
    return new Receipt(json.toString(), false);
  }
}
