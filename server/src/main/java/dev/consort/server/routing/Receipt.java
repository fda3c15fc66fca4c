package dev.consort.server.routing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.broker.Outcome;
import dev.consort.server.http.Json;
import java.util.List;

/** The answer to a message, and whether an earlier request had it first. */
record Receipt(String json, boolean isReplay) {
  /** Receipts are stored, so they stay small however many subscriptions fail. */
  private static final int MOST_LISTED_FAILURES = 10;

  /** For messages with numbers from {@code first} on. A feed may have any number, or none. */
  static Receipt of(long first, List<Outcome> outcomes, boolean isFeed) {
    ObjectNode json = Json.object();
    if (!outcomes.isEmpty()) {
      json.put("message", first);
    }
    if (isFeed) {
      json.put("messages", outcomes.size());
    }
    json.put("results", outcomes.stream().mapToLong(each -> each.deliveries().size()).sum());
    json.put("failed", outcomes.stream().mapToLong(each -> each.failures().size()).sum());
    for (int i = 0; i < outcomes.size(); i++) {
      for (Outcome.Failure failure : outcomes.get(i).failures()) {
        if (json.path("failures").size() < MOST_LISTED_FAILURES) {
          ObjectNode entry = json.withArrayProperty("failures").addObject();
          (isFeed ? entry.put("message", first + i) : entry)
              .put("subscription", failure.subscription())
              .put("error", Language.describe(failure));
        }
      }
    }
    return new Receipt(json.toString(), false);
  }
}
