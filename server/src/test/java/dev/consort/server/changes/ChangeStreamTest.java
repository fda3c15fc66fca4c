package dev.consort.server.changes;

import static dev.consort.server.changes.Notes.CHANGES;
import static dev.consort.server.changes.Notes.line;
import static dev.consort.server.changes.Notes.version;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.server.Client;
import dev.consort.server.Events;
import dev.consort.server.Events.Event;
import dev.consort.server.Served;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeStreamTest {
  private static final String LAST = "Last-Event-ID";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "memory"})
  void theDiffsAddUpToTheRowsAcrossEditsOfTheProgram(String database) throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "database = '" + database + "'");
    try (var served = new Served(folder, Notes.FILES);
        Events events = served.reader().events(CHANGES)) {
      Client client = served.client();
      client.post(CHANGES, line(2, 2, "é\\n") + line(1, 3) + line(1, 4)).ok();
      client.post(CHANGES, line(-1, 2, "é\\n") + line(-1, 4)).ok();
      String source = "source note(n: int, remark: text).";
      for (String program :
          List.of(
              Notes.RULES.replace("even", "pair"),
              source + "relation pair(n: int, r: text). pair(N, R) :- note(N, R).",
              source + "relation other(n: int). other(N) :- note(N, _), N > 2.")) {
        served.write("main.dl", program);
        client.post("/api/sync", "").ok();
      }
      Map<String, Long> copies = new HashMap<>();
      for (int version = 2; version <= 6; version++) {
        Event event = events.next();
        assertThat(event.number()).isEqualTo(version);
        for (JsonNode change : event.json().get("changes")) {
          String row = change.get("relation").asText() + change.get("row");
          copies.merge(row, change.get("weight").asLong(), Long::sum);
        }
      }
      copies.values().removeIf(count -> count == 0);
      for (String relation : List.of("note", "other")) {
        Notes.rows(client, relation)
            .forEach(row -> assertThat(copies.remove(relation + row)).isOne());
      }
      assertThat(copies).isEmpty();
    }
  }

  @Test
  void withoutHistoryAClientResumesOrIsToldThatItIsTooLate() throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "history = false");
    try (var served = new Served(folder, Notes.FILES)) {
      Map<Integer, String> ids = new HashMap<>();
      for (int number = 2; number <= 4; number++) {
        ids.put(number - 1, position(served));
        served.client().post(CHANGES, line(1, number)).ok();
      }
      try (Events events = served.reader().events(CHANGES + "?relation=EVEN", LAST, ids.get(1))) {
        assertThat(List.of(events.next(), events.next()))
            .map(event -> event.number() + " " + event.json().get("changes").findValues("row"))
            .containsExactly("2 [{\"n\":2}]", "4 [{\"n\":4}]");
        served.restart();
        assertThat(events.next()).isNull();
      }
      Client reader = served.reader();
      try (Events events = reader.events(CHANGES, LAST, ids.get(3))) {
        assertThat(events.next().json().get("changes")).hasSize(2);
      }
      assertThat(reader.get(CHANGES, LAST, ids.get(2)).status()).isEqualTo(410);
      assertThat(reader.get(CHANGES, LAST, ids.get(2)).error()).contains("too old");
      assertThat(reader.get(CHANGES, LAST, "5").error()).contains("no version 5");
      assertThat(reader.get(CHANGES, LAST, "x").status()).isEqualTo(400);
      assertThat(reader.get(CHANGES + "?relation=evn").body()).contains("did you mean `even`");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIdFromALostHistoryIsRefusedOnceItsNumberComesAgain(boolean restores) throws IOException {
    Path database = folder.resolve(".consort/consort.duckdb");
    new Served(folder, Notes.FILES).close();
    byte[] backup = Files.readAllBytes(database);
    String lost;
    try (var served = new Served(folder, Notes.FILES)) {
      served.client().post(CHANGES, line(1, 2)).ok();
      lost = position(served);
    }
    if (restores) {
      Files.write(database, backup);
    } else {
      Files.delete(database);
    }
    try (var served = new Served(folder, Notes.FILES)) {
      for (int number = 3; number <= 4; number++) {
        served.client().post(CHANGES, line(1, number)).ok();
        for (String id : List.of(lost, "2")) {
          Client.Reply refused = served.reader().get(CHANGES, LAST, id);
          assertThat(refused.status()).isEqualTo(410);
          assertThat(refused.error()).endsWith("is not the id of this database's version 2");
        }
      }
    }
  }

  @Test
  void aVersionCanBeFollowedFromAsSoonAsItCanBeRead() throws IOException {
    Files.writeString(folder.resolve("main.dl"), Notes.RULES);
    try (Project project = Project.open(folder)) {
      project.sync();
      var reader = new CompletableFuture<Client>();
      var events = new CompletableFuture<Events>();
      // This listener runs before the server's own has heard of the version.
      project.listen(
          (report, snapshot) -> {
            if (!events.isDone()) {
              Client.Reply rows = reader.join().get("/api/relations/note/rows");
              String version = rows.headers().firstValue("Consort-Version").orElseThrow();
              events.complete(reader.join().events(CHANGES, LAST, version));
            }
          });
      try (Server server = Server.start(project, ServerOptions.of(Served.TOKENS))) {
        reader.complete(new Client(server.address(), Served.TOKENS.readOnly()));
        project.apply(Change.insert("note", 1, "read"));
        project.apply(Change.insert("note", 3, "followed"));
        try (Events stream = events.join()) {
          assertThat(stream.next().data()).contains("followed");
        }
      }
    }
  }

  @Test
  void afterARestartAClientGetsTheSameEventsFromTheHistory() throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'");
    try (var served = new Served(folder, Notes.FILES)) {
      List<Event> sent = new ArrayList<>();
      try (Events events = served.reader().events(CHANGES, LAST, "0")) {
        sent.add(events.next());
        for (int number = 0; number < 60; number++) {
          if (number == 30) {
            served.write("main.dl", Notes.RULES.replace("2 = 0", "3 = 0"));
            served.project().sync();
          } else {
            served
                .client()
                .post(CHANGES, line(2, number) + (number % 4 == 1 ? line(-1, number - 1) : ""))
                .ok();
          }
          sent.add(events.next());
        }
      }
      served.restart();
      try (Events all = served.reader().events(CHANGES, LAST, "0");
          Events late = served.reader().events(CHANGES, LAST, sent.get(50).id())) {
        sent.forEach(event -> assertThat(all.next()).isEqualTo(event));
        assertThat(late.next()).isEqualTo(sent.get(51));
        served.client().post(CHANGES, line(1, 99)).ok();
        assertThat(all.next().number()).isEqualTo(62);
      }
    }
  }

  @Test
  void aHugeDiffIsAnnouncedWithoutItsRows() throws IOException {
    try (var served = new Served(folder, Notes.FILES);
        Events all = served.reader().events(CHANGES);
        Events even = served.reader().events(CHANGES + "?relation=even");
        Events counts = served.reader().events(CHANGES + "?rows=false")) {
      served.client().post(CHANGES, line(Diff.MOST_ROWS, 2)).ok();
      served.client().post(CHANGES, line(1, 3, "x".repeat(Diff.MOST_BYTES))).ok();
      served.client().post(CHANGES, line(1, 4)).ok();
      assertThat(List.of(all.next(), all.next(), all.next()))
          .map(event -> event.name() + " " + event.json().has("changes"))
          .containsExactly("too-large false", "too-large false", "diff true");
      assertThat(even.next().json().get("changes")).hasSize(1);
      assertThat(counts.next().name()).isEqualTo("diff");
    }
  }

  @Test
  void aClientThatDoesNotReadHoldsUpNobodyAndIsToldWhenItHasFallenBehind() throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "history = false");
    try (var served = new Served(folder, Notes.FILES);
        Events slow = served.reader().events(CHANGES)) {
      String remark = "x".repeat(Diff.MOST_BYTES - 1000);
      for (int number = 0; number < 8; number++) {
        served.project().apply(Change.insert("note", number, remark));
      }
      Event event = slow.next();
      for (int version = 2; event.name().equals("diff"); version++, event = slow.next()) {
        assertThat(event.number()).isEqualTo(version).isNotEqualTo(9);
      }
      assertThat(event.name()).isEqualTo("too-old");
      assertThat(slow.next()).isNull();
    }
  }

  @Test
  void onPostgresOtherWritersVersionsAndKeysAreSeen() throws IOException, SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    String settings = "database = '" + cluster.url(cluster.createDatabase()) + "'";
    Map<String, String> files = Map.of("main.dl", Notes.RULES, "consort.toml", settings);
    try (var served = new Served(folder, files);
        var second = new Served(folder, files);
        Project other = Project.open(folder);
        Events events = served.reader().events(CHANGES)) {
      other.apply(Change.insert("note", 2, "theirs"));
      assertThat(events.next().data()).contains("theirs", "\"even\"");
      for (Served each : List.of(served, second)) {
        assertThat(version(each.client().post(CHANGES, line(1, 3), "Idempotency-Key", "a")))
            .isEqualTo(3);
      }
      assertThat(events.next().number()).isEqualTo(3);
      assertThat(served.client().post(CHANGES, line(-1, 9)).status()).isEqualTo(400);
      assertThat(Notes.numbers(second.client(), "note")).containsExactly(2L, 3L);
    }
  }

  private static String position(Served served) {
    return served
        .reader()
        .get("/api/relations")
        .headers()
        .firstValue("Consort-Version")
        .orElseThrow();
  }
}
