package dev.consort.server.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Client;
import dev.consort.server.Served;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecidingTest {
  private static final String PROGRAM =
      """
      relation seen(n: int, m: int). seen(1, 1). seen(1, 2). seen(2, 1). seen(3, 1).
      relation r(n: int, m: int). r(N, M) :- seen(N, M). key r(n).
      """;

  @TempDir Path folder;

  @Test
  void aPreviewChangesNothingAndGuardsAgainstAColleague() {
    try (var served =
        new Served(folder, Map.of("main.dl", PROGRAM, "consort.toml", "database = 'memory'"))) {
      Client client = served.client();
      var preview = decide(client, "reject", "seen(_, 1)", "'dry_run': true, 'limit': 2").json();
      assertThat(preview.get("changes").findValuesAsText("relation"))
          .containsExactly("seen", "seen", "r", "r");
      assertThat(preview.get("relations").findValuesAsText("deleted")).containsExactly("3", "2");
      assertThat(folder.resolve("curation.dl")).doesNotExist();
      assertThat(decide(client, "reject", "r(1, 1)", "'dry_run': true, 'limit': -1").status())
          .isEqualTo(400);

      decide(client, "accept", "r(1, 1)", "'author': 'Ada', 'reason': 'first', 'replacing': []")
          .ok();
      var late = decide(client, "accept", "r(1, 2)", "'author': 'Ben', 'replacing': []");
      assertThat(late.status()).isEqualTo(409);
      assertThat(late.error()).contains("r(1, 1) was accepted by Ada", "first");
      assertThat(
              decide(client, "accept", "r(1, 2)", "'author': 'Ben', 'replacing': ['r(1, 1)']")
                  .json()
                  .at("/withdrawn/0/reason")
                  .asText())
          .isEqualTo("first");
      assertThat(client.get("/api/conflicts").json().at("/sides/0/decision/author").asText())
          .isEqualTo("Ben");
      assertThat(
              decide(client, "accept", "r(9, 9)", "'reason': null")
                  .json()
                  .at("/stale/0/row")
                  .asText())
          .isEqualTo("r(9, 9)");
      assertThat(client.get("/api/conflicts?status=stale").json().at("/decision/verdict").asText())
          .isEqualTo("accept");
    }
  }

  private static Client.Reply decide(Client client, String verdict, String row, String members) {
    String body =
        "{'decisions': [{'verdict': '%s', 'row': '%s'}], %s}".formatted(verdict, row, members);
    return client.post("/api/decisions", body.replace('\'', '"'));
  }
}
