package dev.consort.server.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.server.Client;
import dev.consort.server.Served;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritingEndpointsTest {
  private static final String SOURCE = "source n(x: int) from \"n.csv\".";

  @TempDir Path folder;

  @Test
  void aSyntaxErrorQuotesNothingToTheReadOnlyToken(@TempDir Path own) {
    try (var served = new Served(own, Map.of("main.dl", "source n(x: int)."))) {
      served.write("main.dl", "source n(x: int) \"http://me:s3cret@localhost/n.csv\".");
      assertThat(served.client().get("/api/plan").error()).contains("unexpected");
      assertThat(served.reader().get("/api/plan").body())
          .contains("syntax error", "main.dl")
          .doesNotContain("s3cret");
    }
  }

  @Test
  void planSyncRefreshAndDecide() {
    try (var served = new Served(folder, Map.of("a.dl", SOURCE, "n.csv", "x\n1\n"))) {
      Client client = served.client();
      served.write("b.dl", "relation m(x: int). m(X) :- n(X).");
      served.write("n.csv", "x\n1\n2\n");
      assertThat(
              served.reader().get("/api/plan?strategy=recompute").json().findValuesAsText("edit"))
          .containsExactly("none", "added");
      assertThat(client.post("/api/refresh", "").json().findValuesAsText("name"))
          .containsExactly("n");
      client.post("/api/sync", "{\"strategy\": \"incremental\"}").ok();
      String rejection = "{\"decisions\": [{\"verdict\": \"reject\", \"row\": \"m(1)\"}]}";
      client.post("/api/decisions", rejection).ok();
      assertThat(rows(client, "m")).containsExactly("2");
      assertThat(folder.resolve("curation.dl")).content().contains("reject m(1) by \"api\" at ");

      served.write("bad.dl", "m(X) :- nn(X).");
      assertThat(client.post("/api/sync", "").json().at("/problems/0/file").asText())
          .isEqualTo("bad.dl");
      served.write("consort.toml", "exclude = ['bad.dl']");
      client.post("/api/sync", "").ok();

      assertThat(client.post("/api/sync", "{\"stratgy\": 1}").body()).contains("`strategy`?");
      assertThat(client.post("/api/sync", "{\"drop\": \"n\"}").error()).contains("a list");
      assertThat(client.post("/api/sync", "[").status()).isEqualTo(400);
      assertThat(client.post("/api/decisions", "{\"decisions\": [3]}").error())
          .isEqualTo("`verdict` must be one of accept, reject, forget");
    }
  }

  @Test
  void aSyncDoesThePlanThatWasReadOrNothing() {
    String program = SOURCE + " source k(x: int). reject n(9).";
    var files = Map.of("a.dl", program, "n.csv", "x\n1\n", "consort.toml", "database = 'memory'");
    try (var served = new Served(folder, files)) {
      Client client = served.client();
      for (var edit :
          List.of(
              Map.entry("v.sql", "CREATE VIEW v AS SELECT x FROM n;"),
              Map.entry("n.csv", "x\n1\n2\n"),
              Map.entry("v.sql", ""))) {
        String planned = asPlanned(client);
        long version = served.project().version();
        served.write(edit.getKey(), edit.getValue());
        Client.Reply refusal = client.post("/api/sync", planned);
        assertThat(refusal.status()).isEqualTo(409);
        assertThat(refusal.json().at("/problems/0/code").asText()).isEqualTo("plan_changed");
        assertThat(served.project().version()).isEqualTo(version);

        planned = asPlanned(client);
        served.project().apply(Change.insert("k", version));
        assertThat(client.post("/api/sync", planned).ok().json().get("version").asLong())
            .isEqualTo(version + 2);
      }
      assertThat(rows(client, "n")).containsExactly("1", "2");
    }
  }

  private static String asPlanned(Client client) {
    String digest = client.get("/api/plan").headers().firstValue("Consort-Plan").orElseThrow();
    return "{\"plan\": \"" + digest + "\"}";
  }

  @Test
  void keptRowsAreMovedOrDroppedOnlyOnRequest() {
    try (var served = new Served(folder, Map.of("a.dl", "source n(x: int)."))) {
      Client client = served.client();
      served.project().apply(Change.insert("n", 1));
      served.write("a.dl", "source m(x: int). source other(x: int).");
      assertThat(client.post("/api/sync", "").status()).isEqualTo(409);
      client.post("/api/sync", "{\"rename\": {\"n\": \"m\"}}").ok();
      assertThat(rows(client, "m")).containsExactly("1");
      client.post("/api/sync", "{\"drop\": [\"m\"]}").ok();
      assertThat(rows(client, "m")).isEmpty();
    }
  }

  @Test
  void publishAndPull() {
    String exchange = "\nexchange = '../exchange'";
    var alices =
        Map.of(
            "a.dl",
            SOURCE + " share n.",
            "n.csv",
            "x\n7\n",
            "consort.toml",
            "name = 'alice'" + exchange);
    var bobs =
        Map.of(
            "b.dl",
            "peer alice. relation m(x: int). m(X) :- alice.n(X).",
            "consort.toml",
            "name = 'bob'" + exchange);
    try (var alice = new Served(folder.resolve("alice"), alices);
        var bob = new Served(folder.resolve("bob"), bobs)) {
      for (String body : List.of("{\"dry_run\": true}", "")) {
        assertThat(alice.client().post("/api/publish", body).body())
            .startsWith("{\"publication\":1,\"new\":true");
      }
      bob.client().post("/api/pull", "{\"hold\": [\"alice\"]}").ok();
      assertThat(rows(bob.client(), "m")).isEmpty();
      bob.client().post("/api/pull", "").ok();
      assertThat(rows(bob.client(), "m")).containsExactly("7");
    }
  }

  private static List<String> rows(Client client, String relation) {
    return client.get("/api/relations/" + relation + "/rows").ok().lines().stream()
        .map(row -> row.get("x").asText())
        .toList();
  }
}
