package dev.consort.server.changes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.Client;
import java.util.List;
import java.util.Map;

/** The project that these tests change. */
final class Notes {
  static final String CHANGES = "/api/changes";
  static final String RULES =
      """
      source note(n: int, remark: text).
      relation even(n: int).
      even(N) :- note(N, _), N % 2 = 0.
      """;
  static final Map<String, String> FILES = Map.of("main.dl", RULES);

  private Notes() {}

  static String line(int weight, long number) {
    return line(weight, number, "x");
  }

  static String line(int weight, long number, String remark) {
    return "{\"relation\":\"note\",\"weight\":%d,\"row\":{\"n\":%d,\"remark\":\"%s\"}}\n"
        .formatted(weight, number, remark);
  }

  static long version(Client.Reply reply) {
    return reply.ok().json().get("version").asLong();
  }

  static List<Long> numbers(Client client, String relation) {
    return rows(client, relation).stream().map(row -> row.get("n").asLong()).toList();
  }

  static List<JsonNode> rows(Client client, String relation) {
    return client.get("/api/relations/" + relation + "/rows").ok().lines();
  }
}
