package dev.consort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.serving.CommandPort;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Tokens;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  private static final Tokens TOKENS = new Tokens("full", "reading");
  private static final String RULES =
      """
      source note(id: int, text: text, price: decimal(8,2), day: date, at: timestamp, size: float, good: bool).
      source edge(a: int, b: int) from "edge.csv".
      relation path(a: int, b: int).
      path(0, 1).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      share note.
      source odd(at: timestamptz, lasts: interval, n: numeric, r: real, bytes: bytea, state: stage, tags: text[], raw: json).
      """;
  private static final String ODD =
      """
      odd("2026-10-25 02:30+01", "-1 mon 3 days 00:00:00.000001", 1.500, 0.1, "\\\\x00ff", "paid", "{a,NULL,\\"\\"}", "{\\"b\\":  1}")\
      """;
  private static final String NOTE =
      "note(1, \"tab\\t, \\\"é\\\"\\n and 😀\", 2.50, date(\"2024-02-29\"), timestamp(\"2024-02-29 01:02:03.000004\"), to_float(\"NaN\"), true)";
  private static final String BLANK = "note(2, \"\", null, null, null, 1e-300, null)";

  @TempDir Path root;
  private Path alice;

  @BeforeEach
  void start() throws IOException {
    alice = folder("alice", "memory");
    Files.writeString(alice.resolve("rules.dl"), RULES);
    Files.writeString(
        alice.resolve("views.sql"),
        "CREATE TYPE stage AS ENUM ('new', 'paid');"
            + "CREATE VIEW rates AS SELECT a, count(*) AS n, sum(12 / b) AS rate FROM edge GROUP BY a;"
            + "CREATE VIEW best AS SELECT DISTINCT a FROM rates ORDER BY a LIMIT 2;");
    Files.writeString(alice.resolve("edge.csv"), "a,b\n1,2\n2,3\n3,4\n");
    run(alice, "sync");
    run(alice, "insert", NOTE, NOTE, BLANK, ODD);
  }

  @Test
  void aProjectGoesFromEngineToEngineWithItsPastItsDecisionsAndItsStalls() throws Exception {
    run(alice, "reject", "edge(2, 3)");
    run(alice, "publish");
    Files.writeString(alice.resolve("edge.csv"), "a,b\n1,2\n2,3\n5,0\n");
    try (Project project = Project.open(alice)) {
      project.following().refresh(source -> true, WriteOptions.DEFAULT);
    }
    String rows = rows(alice);
    String past = past(alice);
    PostgresCluster cluster = PostgresCluster.shared();

    Path from = alice;
    for (String database : List.of("embedded", cluster.url(cluster.createDatabase()), "memory")) {
      run(from, "backup", "../all.zip");
      from = folder(database.substring(0, 6), database);
      Run restore = Run.in(from, "restore", "../all.zip");
      assertThat(restore.succeeded())
          .contains("wrote curation.dl, rules.dl, views.sql", "wait for a sync: edge.csv");
      assertThat(restore.err())
          .contains("`rates` is stalled at version 3", "`best` is stalled at version 3: it waits");
      assertThat(rows(from)).isEqualTo(rows);
      assertThat(past(from)).isEqualTo(past);
      assertThat(run(from, "diff")).isEmpty();
    }

    try (Connection embedded =
            DriverManager.getConnection(
                "jdbc:duckdb:" + root.resolve("embedd/.consort/consort.duckdb"));
        var statement = embedded.createStatement();
        var stalled =
            statement.executeQuery(
                "SELECT string_agg(name, ' ' ORDER BY name) FROM consort_status WHERE stalled_version = 3 AND epoch(as_of) > 1e9")) {
      stalled.next();
      assertThat(stalled.getString(1)).isEqualTo("best rates");
    }

    for (String name : List.of("embedd", "postgr", "memory")) {
      Path restored = root.resolve(name);
      Files.writeString(restored.resolve("edge.csv"), "a,b\n1,2\n2,3\n5,6\n");
      run(restored, "sync", "--strategy", "incremental");
      assertThat(run(restored, "show", "best", "--format", "csv")).isEqualTo("a\n1\n5\n");
      run(restored, "delete", BLANK, "--strategy", "incremental");
      run(restored, "verify");
    }
    assertThat(run(from, "publish", "--json")).contains("\"inserted\":0,\"deleted\":1");
  }

  @Test
  void aServedProjectIsSavedAsOneVersionWithItsSubscriptions() throws Exception {
    try (Project project = Project.open(alice);
        Server server = Server.start(project, ServerOptions.of(TOKENS));
        CommandPort port = new CommandPort(project)) {
      port.open();
      call(server, "PUT", "subscriptions/all", "{\"query\": \"/a\"}");
      call(server, "POST", "messages", "<a>one</a>");
      AtomicBoolean isSaved = new AtomicBoolean();
      var writing =
          CompletableFuture.runAsync(
              () -> {
                for (long id = 10; !isSaved.get(); id++) {
                  project.apply(Change.insert("note", id, "more", null, null, null, null, null));
                }
              });
      try {
        assertThat(run(alice, "backup", "all.zip")).contains("and the subscriptions");
      } finally {
        isSaved.set(true);
        writing.join();
      }
      assertThat(Run.in(alice, "restore", "all.zip").failed()).contains("being served");
    }
    assertThat(Files.getPosixFilePermissions(alice.resolve("all.zip")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

    Path again = folder("again", "memory");
    assertThat(run(again, "restore", "../alice/all.zip")).contains("restored the subscriptions");
    try (Project project = Project.open(again);
        Server server = Server.start(project, ServerOptions.of(TOKENS));
        Snapshot snapshot = project.snapshot()) {
      // Version 2 has three rows, each later one has one more, and the restore adds a version.
      assertThat(snapshot.rows("note")).hasSize((int) snapshot.version());
      assertThat(call(server, "GET", "subscriptions/all", "")).contains("\"kept\":1");
      assertThat(call(server, "POST", "messages", "<a>two</a>"))
          .contains("\"message\":2,\"results\":1");
    }

    assertThat(run(alice, "--db", "embedded", "restore", "all.zip"))
        .contains("subscriptions stay as they are");
    Files.delete(again.resolve(".consort/routing.sqlite"));
    assertThat(Run.in(again, "restore", "../alice/all.zip").failed())
        .contains("already holds a project");
    assertThat(again.resolve(".consort/routing.sqlite")).doesNotExist();
  }

  @Test
  void aServerThatOnlyRoutesIsSavedToo() throws Exception {
    Path router = folder("router", "memory");
    assertThat(Run.in(router, "backup", "all.zip").failed()).contains("never been synced");
    try (Project project = Project.open(router);
        Server server = Server.start(project, ServerOptions.of(TOKENS))) {
      call(server, "PUT", "subscriptions/all", "{\"query\": \"/a\"}");
    }
    assertThat(run(router, "backup", "all.zip")).isEqualTo("saved the subscriptions to all.zip\n");
    assertThat(run(folder("again", "memory"), "restore", "../router/all.zip"))
        .isEqualTo("restored the subscriptions\n");
  }

  @Test
  void nothingIsOverwrittenAndNoDamagedBackupIsRestored() throws IOException {
    assertThat(Run.in(alice, "backup", "rules.dl").failed()).contains("not an earlier backup");
    assertThat(alice.resolve("rules.dl")).hasContent(RULES);
    run(alice, "reject", "edge(2, 3)");
    run(alice, "backup", "../all.zip");
    byte[] whole = Files.readAllBytes(root.resolve("all.zip"));
    Path again = folder("again", "memory");

    Files.write(root.resolve("bad.zip"), Arrays.copyOf(whole, whole.length / 2));
    assertThat(Run.in(again, "restore", "../bad.zip").failed()).contains("damaged or cut short");
    byte[] flipped = whole.clone();
    flipped[whole.length / 4] ^= 1;
    Files.write(root.resolve("bad.zip"), flipped);
    assertThat(Run.in(again, "restore", "../bad.zip").failed()).contains("damaged or cut short");
    assertThat(Run.in(again, "restore", "../none.zip").failed()).contains("there is no file");
    assertThat(restoreEdited(again, whole, "consort-backup.json", "\"format\":1", "\"format\":2"))
        .contains("has format 2");
    assertThat(restoreEdited(again, whole, "catalog.json", "views.sql", "../views.sql"))
        .contains("no file of a program");
    assertThat(root.resolve("views.sql")).doesNotExist();

    Files.writeString(again.resolve("consort.toml"), "database = 'memory'");
    assertThat(Run.in(again, "restore", "../all.zip").failed()).contains("name = \"alice\"");
    folder("again", "memory");
    Files.writeString(again.resolve("rules.dl"), RULES + "// edited since");
    assertThat(run(again, "restore", "../all.zip"))
        .contains("wrote curation.dl\n", "sync: edge.csv, rules.dl, views.sql");
    assertThat(again.resolve("rules.dl")).content().endsWith("edited since");
  }

  private String restoreEdited(Path folder, byte[] backup, String member, String old, String edited)
      throws IOException {
    try (var zip = FileSystems.newFileSystem(Files.write(root.resolve("bad.zip"), backup))) {
      Files.writeString(
          zip.getPath(member), Files.readString(zip.getPath(member)).replace(old, edited));
    }
    return Run.in(folder, "restore", "../bad.zip").failed();
  }

  private Path folder(String name, String database) throws IOException {
    Path folder = Files.createDirectories(root.resolve(name));
    Files.writeString(
        folder.resolve("consort.toml"),
        "name = 'alice'\ntime_zone = 'Europe/Berlin'\nexchange = '../exchange'\ndatabase = '"
            + database
            + "'");
    return folder;
  }

  private static String call(Server server, String method, String path, String body)
      throws IOException {
    var request =
        (HttpURLConnection)
            server.address().resolve("api/broker/" + path).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod(method);
    request.setRequestProperty("Authorization", "Bearer " + TOKENS.full());
    if (!body.isEmpty()) {
      request.setDoOutput(true);
      request.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
    }
    return new String(request.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  private static String rows(Path folder) {
    return Stream.of("note", "odd", "edge", "path", "rates", "best")
        .map(name -> run(folder, "show", name, "--format", "json"))
        .collect(Collectors.joining());
  }

  private static String past(Path folder) {
    try (Project project = Project.open(folder);
        Snapshot first = project.history().at(1)) {
      return Stream.of("note", "edge", "rates").map(first::rows).toList().toString();
    }
  }

  private static String run(Path folder, String... arguments) {
    return Run.in(folder, arguments).succeeded();
  }
}
