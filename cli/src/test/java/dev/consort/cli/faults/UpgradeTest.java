package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import dev.consort.project.Project;
import dev.consort.project.catalog.LoweringNumber;
import dev.consort.project.folder.Settings;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Tokens;
import dev.consort.testing.Archives;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mended compiler reaches the databases that were built before it, and loses nothing of them. */
class UpgradeTest {
  private static final Path FIXTURES =
      Checkout.ROOT.resolve("cli/src/test/resources/released/miscompiled");
  private static final String DUE = "a sync is due";

  @TempDir Path project;

  @Test
  void untilAWriteOnlySourcesAreRead() throws IOException {
    Archives.unpack(FIXTURES.resolve("embedded.zip"), project);

    for (String command :
        List.of("show tags", "diff", "verify", "conflicts", "query select(1)", "why tags(_,_)")) {
      assertThat(run(command).failed()).as(command).contains(DUE, "consort sync");
    }
    assertThat(run("show tags --json-errors").failed()).contains("\"code\":\"sync_due\"");
    assertThat(csv("note")).isEqualTo("id,body\n1,first\n2,\n4,sent\n");
    assertThat(run("export saved").succeeded()).contains("4 rows");
    assertThat(run("log --json").succeeded()).hasLineCount(4);
    assertThat(run("plan").succeeded()).contains("tags");
    assertThat(run("plan --rows").succeeded()).contains("abc");
    assertThat(run("show tags").failed()).contains(DUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "refresh", "insert note(3,null)", "reject edge(\"ash\",_)"})
  void anyWriteMendsTheRows(String write) throws IOException {
    Archives.unpack(FIXTURES.resolve("embedded.zip"), project);

    run(write).succeeded();

    assertThat(csv("tags")).isEqualTo("tag,notes\nabc,3\n");
    assertThat(
            Run.in(project, "query", "SELECT max(tag) FROM tagged", "--format", "csv").succeeded())
        .isEqualTo("max\nabc\n");
    Files.writeString(project.resolve("edge.csv"), "child,parent\noak,tree\n");
    run("sync --strategy incremental").succeeded();
    run("forget note(id:3) --strategy incremental").succeeded();
    assertThat(csv("ancestor")).isEqualTo("term,above\noak,tree\n");
    assertThat(csv("note")).contains("3,spam");
    run("verify").succeeded();
  }

  @Test
  void aServerMendsThemAsItStartsAndRemembersItsReceipts() throws Exception {
    Archives.unpack(FIXTURES.resolve("embedded.zip"), project);

    try (Project open = Project.open(project, Settings.DEFAULT);
        Server server = Server.start(open, ServerOptions.of(new Tokens("full", "read")))) {
      String change = "{\"relation\":\"note\",\"weight\":1,\"row\":{\"id\":4,\"body\":\"sent\"}}";
      assertThat(open.version()).isEqualTo(5);
      var answer =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(server.address().resolve("/api/changes"))
                      .headers("Authorization", "Bearer full", "Idempotency-Key", "41")
                      .POST(HttpRequest.BodyPublishers.ofString(change))
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
      assertThat(answer.body()).startsWith("{\"version\":4,");
    }
    assertThat(csv("tags")).isEqualTo("tag,notes\nabc,3\n");
  }

  @Test
  void grantsAndUsersViewsSurviveInPostgres() throws Exception {
    Archives.unpack(FIXTURES.resolve("postgres.zip"), project);
    String database = Archives.load(project.resolve("dump.sql"));
    Files.delete(project.resolve("dump.sql"));
    Files.writeString(
        project.resolve("consort.toml"),
        "database = \"" + PostgresCluster.shared().url(database) + "\"");
    assertThat(run("show tags").failed()).contains(DUE);

    run("insert note(5,null)").succeeded();

    try (Connection connection = PostgresCluster.shared().connect(database);
        var row =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT string_agg(tag, ' '), has_table_privilege('public', 'consort.tagged', 'SELECT') FROM public.mine")) {
      row.next();
      assertThat(row.getString(1)).isEqualTo("abc abc abc");
      assertThat(row.getBoolean(2)).isTrue();
    }
    run("verify").succeeded();
  }

  @Test
  void keptRowsOutliveATextThatNoLongerCompiles() throws Exception {
    Archives.unpack(FIXTURES.resolve("embedded.zip"), project);
    edit("program/files", "replace(value, 'CAST(', 'CASTED(')");

    assertThat(run("insert note(5,null)").failed()).contains("views.sql", "as last synced");
    assertThat(run("export saved").succeeded()).contains("4 rows");
    run("sync").succeeded();
    assertThat(csv("tags")).isEqualTo("tag,notes\nabc,3\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"state/lowering", "state/platform"})
  void anotherLoweringOrPlatformIsBuiltAgainWithoutItsCache(String key) throws Exception {
    syncWithAWrongLowering();
    sql("DELETE FROM consort_store.catalog WHERE key = '" + key + "'");
    sql("INSERT INTO consort_store.catalog VALUES ('" + key + "', '0')");
    edit("program/lowered", "'unreadable'");

    assertThat(run("show tags").failed()).contains(DUE);
    run("sync").succeeded();
    assertThat(run("diff tagged --format csv").succeeded()).contains("-1", "abc", "wrong");
    assertThat(csv("tags")).isEqualTo("tag,notes\nabc,1\n");
  }

  @Test
  void aProgramThatUsesTheSystemsMathematicsRecordsItsPlatform() throws Exception {
    Files.writeString(project.resolve("v.sql"), "CREATE VIEW v AS SELECT exp(0) AS y;");
    run("sync").succeeded();
    assertThat(csv("v")).isEqualTo("y\n1.0\n");
    edit("state/platform", "reverse(value)");

    assertThat(run("show v").failed()).contains("on another platform");
  }

  @Test
  void verifyDoesNotTrustTheStoredLowering() throws Exception {
    syncWithAWrongLowering();

    Run verify = run("verify");

    assertThat(verify.failed()).contains("differ");
    assertThat(verify.out()).contains("wrong", "abc");
  }

  @Test
  void anOlderReleaseWritesNothing() throws Exception {
    syncWithAWrongLowering();
    edit("state/lowering", "'" + (LoweringNumber.CURRENT + 1) + "'");

    for (String command :
        List.of("sync", "refresh", "insert note(2,null)", "reject note(id:1)", "show tags")) {
      assertThat(run(command).failed()).as(command).contains("a newer Consort");
    }
    assertThat(run("export saved").succeeded()).contains("1 row");
    assertThat(run("log --json").succeeded()).hasLineCount(2);
  }

  /** As if this release's compiler had read the literal as `wrong`. */
  private void syncWithAWrongLowering() throws Exception {
    for (String file : List.of("main.dl", "views.sql", "edge.csv")) {
      Files.copy(FIXTURES.resolve("project").resolve(file), project.resolve(file));
    }
    run("sync").succeeded();
    edit("program/lowered", "replace(value, 'abc', 'wrong')");
    edit("program/views", "replace(value, 'abc', 'wrong')");
    run("insert note(1,null)").succeeded();
    assertThat(csv("tags")).contains("wrong");
  }

  @Test
  void aViewWhoseMeaningChangesIsNamedAndWaitsForASync() throws IOException {
    Archives.unpack(FIXTURES.resolveSibling("retyped/embedded.zip"), project);
    String[] named = {
      "`share` changes its meaning",
      "`::bigint`",
      "`::numeric(38,16)`",
      "`to_timestamp(…)::timestamp`"
    };

    for (String write : List.of("refresh", "insert visit(true,null,1)")) {
      assertThat(run(write).failed()).contains(named).contains(DUE).doesNotContain("`alike`");
    }
    Run sync = run("sync");
    sync.succeeded();
    assertThat(sync.err()).contains(named).contains("views.sql:1:29");
    assertThat(csv("share")).isEqualTo("paid\n0\n");
    assertThat(csv("alike")).isEqualTo("paid\n0.5000000000000000\n");
    assertThat(csv("typed")).contains("1.50,1970-01-01T00:00:00Z");
    assertThat(run("sync").err()).isEmpty();
  }

  @Test
  void aViewThatRestsOnIntegersOf64BitsIsNamedAndKeptByItsCast() throws IOException, SQLException {
    Archives.unpack(FIXTURES.resolveSibling("retyped/embedded.zip"), project);
    String view =
        "CREATE VIEW wide AS SELECT at::bigint * 1000000 AS n, length(price) + 1 AS safe FROM visit;";

    sql(
        "UPDATE consort_store.catalog SET value = replace(value, 'price::numeric, ', 'at::int * 1000000 AS n, ')");

    assertThat(run("insert visit(true,null,86400)").failed())
        .contains("range of PostgreSQL's integer", "`::bigint` after an operand");
    Files.writeString(project.resolve("views.sql"), view);
    run("sync").succeeded();
    run("insert visit(true,null,86400)").succeeded();
    assertThat(csv("wide")).contains("86400000000");
  }

  private void edit(String key, String value) throws SQLException {
    sql("UPDATE consort_store.catalog SET value = " + value + " WHERE key = '" + key + "'");
  }

  private void sql(String statement) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection("jdbc:duckdb:" + project.resolve(".consort/consort.duckdb"))) {
      connection.createStatement().execute(statement);
    }
  }

  private String csv(String name) {
    return run("show " + name + " --format csv").succeeded();
  }

  private Run run(String command) {
    return Run.in(project, command.split(" ", -1));
  }
}
