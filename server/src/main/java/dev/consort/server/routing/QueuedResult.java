package dev.consort.server.routing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.consort.algebra.Digests;
import dev.consort.formats.Printable;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber receives for one message.
 *
 * @param isJson whether the result is a JSON value, as opposed to XML or text
 * @param gap present if results that this subscriber had not received were dropped before this one
 */
record QueuedResult(
    EventId message, String subscription, String result, boolean isJson, @Nullable Gap gap) {
  /** The messages above {@code after}, up to and including {@code through}. */
  record Gap(long after, long through) {}

  /** One line, with no control character left to drive a terminal. */
  String json() {
    ObjectNode json =
        Json.object().put("message", message.number()).put("subscription", subscription);
    putResult(json, result, isJson);
    if (gap != null) {
      json.putObject("gap").put("after", gap.after()).put("through", gap.through());
    }
    return Printable.escape(json.toString());
  }

  static ObjectNode putResult(ObjectNode json, String result, boolean isJson) {
    return isJson ? json.putRawValue("result", new RawValue(result)) : json.put("result", result);
  }

  /** The same on each attempt, and no other result's. It is signed, so it may hold no dot. */
  String webhookId() {
    return "msg_" + Digests.of(message + " " + subscription).substring(0, 32);
  }
}
