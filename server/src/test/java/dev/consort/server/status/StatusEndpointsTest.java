package dev.consort.server.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.project.Change;
import dev.consort.project.WriteOptions;
import dev.consort.server.Client;
import dev.consort.server.EditedSettings;
import dev.consort.server.Events;
import dev.consort.server.Served;
import dev.consort.server.watching.Watcher;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with its watcher, as {@code consort serve} runs them. */
class StatusEndpointsTest {
  private static final Map<String, String> FILES =
      Map.of(
          "consort.toml", "database = 'memory'",
          "sale.csv", "id,items\n1,3\n",
          "a.dl",
              """
              source sale(id: int, items: int) from "sale.csv".
              relation price(id: int, each: int).
              price(I, 60 / N) :- sale(I, N).
              """);

  @TempDir Path folder;

  @Test
  void aStallShowsEverywhereOutlastsARestartAndEndsByItself() throws Exception {
    try (Served served = new Served(folder, FILES)) {
      try (Watcher watcher = watcher(served);
          Events events = served.reader().events("/api/changes?status=true")) {
        watcher.start(false, Duration.ofMillis(1));
        assertThat(nextStatus(events)).isEqualTo("ok");
        save("sale.csv", "id,items\n1,3\n2,0\n");
        assertThat(nextStatus(events)).isEqualTo("stalled");
      }
      assertThat(health(served)).isEqualTo("200 stalled");
      JsonNode status = served.reader().get("/api/status").ok().json();
      assertThat(status.at("/stalled/0/name").asText()).isEqualTo("price");
      assertThat(status.at("/stalled/0/version").asInt()).isOne();
      assertThat(status.at("/stalled/0/problems/0/notes/0/message").asText())
          .isEqualTo("from sale(2, 0)");
      assertThat(status.at("/sources/0/lag_seconds").isNumber()).isTrue();
      assertThat(Stream.of("relations/price/rows", "query?sql=TABLE+price", "relations/sale/rows"))
          .map(
              path ->
                  served
                      .reader()
                      .get("/api/" + path)
                      .ok()
                      .headers()
                      .firstValue("Consort-Stalled")
                      .orElse("none"))
          .containsExactly("1", "1", "none");
      assertThat(served.client().withToken(null).get("/api/status").status()).isEqualTo(401);
      assertThat(served.reader().get("/api/metrics").ok().body())
          .contains(
              "\nconsort_stalled 1\n",
              "\nconsort_stalled_seconds{relation=\"price\"} ",
              "\nconsort_source_lag_seconds{source=\"sale\"} ",
              "\nconsort_source_last_success_timestamp_seconds{source=\"sale\"} "
                  + Instant.parse(status.at("/sources/0/last_read").asText()).getEpochSecond())
          .containsPattern("\nconsort_failures_total [1-9]");

      Files.delete(folder.resolve("sale.csv"));
      served.project().following().refresh(source -> true, WriteOptions.DEFAULT);
      served.restart();
      assertThat(health(served)).isEqualTo("200 stalled");
      try (Watcher watcher = watcher(served);
          Events events = served.reader().events("/api/changes?status=true")) {
        assertThat(nextStatus(events)).isEqualTo("stalled");
        save("sale.csv", "id,items\n2,5\n");
        watcher.start(false, null);
        assertThat(nextStatus(events)).isEqualTo("ok");
      }
      assertThat(health(served)).isEqualTo("200 ok");
      assertThat(served.reader().get("/api/relations/price/rows").body())
          .isEqualTo("{\"id\":2,\"each\":12}\n");
    }
  }

  @Test
  void anEditThatReadsAStalledResultWaitsAndIsSyncedOnceThatIsCured() throws Exception {
    try (Served served = new Served(folder, FILES);
        Watcher watcher = watcher(served);
        Events events = served.reader().events("/api/changes?status=true")) {
      assertThat(nextStatus(events)).isEqualTo("ok");
      save("sale.csv", "id,items\n1,3\n2,0\n");
      watcher.sync();
      save("b.dl", "relation cheap(id: int).\ncheap(I) :- price(I, P), P < 30.");
      watcher.sync();
      JsonNode files = served.reader().get("/api/status").ok().json().get("files");
      assertThat(files.get("waiting").toString()).isEqualTo("[\"b.dl\"]");
      assertThat(files.at("/failure/error").asText())
          .isEqualTo("`cheap` cannot be built, because `price` is stalled at version 1");
      assertThat(served.reader().get("/api/metrics").body())
          .contains("\nconsort_saved_files_failing 1\n");
      assertThat(nextStatus(events)).isEqualTo("stalled");

      watcher.start(true, null);
      served
          .client()
          .post(
              "/api/decisions",
              "{\"decisions\": [{\"verdict\": \"reject\", \"row\": \"sale(2, 0)\"}]}")
          .ok();
      while (!nextStatus(events).equals("ok")) {
        assertThat(health(served)).startsWith("200");
      }
      assertThat(served.reader().get("/api/relations/cheap/rows").body()).isEqualTo("{\"id\":1}\n");
    }
  }

  @Test
  void aSaveThatOnlyACommandCanSyncStopsFailingOnceThatHasRun() throws Exception {
    try (Served served =
            new Served(
                folder,
                Map.of("consort.toml", "database = 'memory'", "a.dl", "source n(x: int)."));
        Watcher watcher = watcher(served);
        Events events = served.reader().events("/api/changes?status=true")) {
      assertThat(nextStatus(events)).isEqualTo("ok");
      served.project().apply(Change.insert("n", 1L));
      save("a.dl", "source m(y: text).");
      watcher.start(true, null);
      assertThat(nextStatus(events)).isEqualTo("stalled");
      served.client().post("/api/sync", "{\"drop\": [\"n\"]}").ok();
      assertThat(nextStatus(events)).isEqualTo("ok");
    }
  }

  @Test
  void theHealthSaysWhenTheProjectsOwnDatabaseIsDown() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    String database = cluster.createDatabase();
    Map<String, String> files =
        Map.of(
            "consort.toml",
            "database = '" + cluster.url(database) + "'",
            "a.dl",
            "source n(x: int).");
    try (Served served = new Served(folder, files);
        Watcher watcher = watcher(served);
        Events events = served.reader().events("/api/changes?status=true");
        Connection admin = cluster.connect("postgres");
        var statement = admin.createStatement()) {
      assertThat(nextStatus(events)).isEqualTo("ok");
      statement.execute("ALTER DATABASE " + database + " ALLOW_CONNECTIONS false");
      statement.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"
              + database
              + "'");
      watcher.start(false, null);
      assertThat(nextStatus(events)).isEqualTo("down");
      assertThat(health(served)).isEqualTo("503 down");
      statement.execute("ALTER DATABASE " + database + " ALLOW_CONNECTIONS true");
      assertThat(nextStatus(events)).isEqualTo("ok");
    }
  }

  private static Watcher watcher(Served served) {
    return new Watcher(new EditedSettings(served.project()), report -> {}, failure -> {});
  }

  private static String health(Served served) {
    Client.Reply reply = served.client().withToken(null).get("/api/health");
    return reply.status() + " " + reply.json().get("status").asText();
  }

  private static String nextStatus(Events events) {
    return Stream.generate(events::next)
        .filter(event -> event.name().equals("status"))
        .findFirst()
        .orElseThrow()
        .json()
        .get("status")
        .asText();
  }

  private void save(String name, String text) throws IOException {
    Files.move(
        Files.writeString(folder.resolve(".draft"), text),
        folder.resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }
}
