package dev.consort.server.reading;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.project.WriteOptions;
import dev.consort.server.Client;
import dev.consort.server.Served;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PastVersionsTest {
  private static final String RULES =
      "source note(n: int).\nrelation even(n: int).\neven(N) :- note(N), N % 2 = 0.\n";

  @Test
  void earlierVersionsAreReadComparedTaggedAndUndone(@TempDir Path folder) {
    try (var served =
        new Served(folder, Map.of("main.dl", RULES, "consort.toml", "database = 'memory'"))) {
      Client client = served.client();
      Client reader = served.reader();
      client.post("/api/changes", "{\"relation\":\"note\",\"weight\":1,\"row\":{\"n\":2}}").ok();
      String second =
          reader.get("/api/relations").headers().firstValue("Consort-Version").orElseThrow();
      assertThat(client.send("PUT", "/api/tags/two", "{\"author\":\"ada\"}").ok().body())
          .contains("\"version\":2,\"author\":\"ada\"");
      served.write("main.dl", RULES.replace("even", "pair"));
      client.post("/api/sync", "{\"author\":\"ben\"}").ok();

      Client.Reply rows = reader.get("/api/relations/even/rows?at=two").ok();
      assertThat(rows.body()).isEqualTo("{\"n\":2}\n");
      assertThat(rows.headers().firstValue("Consort-Version")).contains(second);
      assertThat(reader.get("/api/relations/even?at=2").ok().body()).contains("even(N) :- note(N)");
      assertThat(reader.get("/api/why?fact=even(2)&at=2").ok().body()).contains("\"note\"");
      assertThat(
              reader
                  .post("/api/query", "{\"sql\":\"SELECT count(*) AS n FROM even\",\"at\":1}")
                  .ok()
                  .body())
          .contains("[[0]]");
      assertThat(reader.get("/api/relations/even/diff?from=2").ok().body())
          .contains("\"weight\":-1");
      assertThat(reader.get("/api/relations/odd/diff?from=2").status()).isEqualTo(404);
      assertThat(
              reader.get("/api/diff?from=1").ok().json().get("relations").findValuesAsText("name"))
          .containsExactly("pair", "note");
      assertThat(
              reader.get("/api/fact-history?fact=even(_)").ok().json().findValuesAsText("weight"))
          .containsExactly("1", "-1");
      JsonNode third = reader.get("/api/history/3").ok().json();
      assertThat(third.get("author").asText()).isEqualTo("ben");
      assertThat(third.at("/diff/definitions").findValuesAsText("change"))
          .containsExactly("removed", "added");
      assertThat(reader.get("/api/history").ok().json().at("/versions/1").toString())
          .contains("\"author\":\"api\"", "\"tags\":[\"two\"]");

      assertThat(
              List.of(
                  reader.post("/api/undo", ""),
                  reader.send("PUT", "/api/tags/x", ""),
                  reader.send("DELETE", "/api/tags/two", "")))
          .allMatch(reply -> reply.status() == 403);
      assertThat(client.post("/api/undo", "").error()).contains("main.dl");
      assertThat(
              client
                  .post("/api/undo", "{\"version\":2,\"dry_run\":true}")
                  .ok()
                  .json()
                  .get("version")
                  .asLong())
          .isEqualTo(4);
      assertThat(
              client.post("/api/undo", "{\"version\":\"two\"}").ok().json().get("version").asLong())
          .isEqualTo(4);
      assertThat(client.send("PUT", "/api/tags/two", "").status()).isEqualTo(409);
      client.send("DELETE", "/api/tags/two", "").ok();
      assertThat(client.send("DELETE", "/api/tags/two", "").status()).isEqualTo(404);

      served.project().history().purge(false, WriteOptions.DEFAULT);

      assertThat(reader.get("/api/relations/note/rows?at=2").status()).isEqualTo(410);
      assertThat(reader.get("/api/changes", "Last-Event-ID", second).status()).isEqualTo(410);
      assertThat(reader.get("/api/history/2").ok().json().get("diff").isNull()).isTrue();
    }
  }
}
