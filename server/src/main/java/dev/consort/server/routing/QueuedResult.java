package dev.consort.server.routing;

import dev.consort.formats.output.Values;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber receives for one message.
 *
 * @param gap present if results that this subscriber had not received were dropped before this one
 */
record QueuedResult(long message, String subscription, String result, @Nullable Gap gap) {
  /** The messages above {@code after}, up to and including {@code through}. */
  record Gap(long after, long through) {}

  /** One line, with no control character left to drive a terminal. */
  String json() {
    var json = new StringBuilder("{\"message\":").append(message);
    json.append(",\"subscription\":").append(Values.json(subscription));
    json.append(",\"result\":").append(Values.json(result));
    if (gap != null) {
      json.append(",\"gap\":{\"after\":" + gap.after() + ",\"through\":" + gap.through() + "}");
    }
    return json.append('}').toString();
  }
}
