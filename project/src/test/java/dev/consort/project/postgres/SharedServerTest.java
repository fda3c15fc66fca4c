package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a project owes the other users of its server. */
@Timeout(120)
class SharedServerTest {
  private static final String SOURCE = "source Sale(Id: int, note: text).\n";
  private static final String LARGE =
      SOURCE + "relation Large(Id: int).\nLarge(I) :- Sale(I, _), I > 1.\n";

  private Server server;
  private Project project;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    server = new Server(folder);
    project = server.write("rules.dl", LARGE).open();
    project.sync();
    project.apply(sale(1), sale(2));
  }

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void twoWritersTakeTurnsAndNeitherGoesByWhatItRemembers() throws Exception {
    Project other = server.open();
    assertThat(other.apply(Change.insert("sale", 3, null)).relation("large").rows()).isEqualTo(2);
    // The first writer has a plan that takes the notes never to be null.
    Report report = project.apply(Change.delete("sale", 3, null));
    assertThat(List.of(report.version(), report.relation("large").rows())).containsExactly(4L, 1L);

    server.write("rules.dl", LARGE.replace("I > 1", "I > 5"));
    other.sync();
    assertThat(project.apply(sale(4), sale(6)).relation("large").inserted()).isEqualTo(1);
    assertThat(other.apply(sale(7)).relation("large").rows()).isEqualTo(2);
    assertThat(project.verify((relation, change) -> {})).isTrue();
  }

  @Test
  void clientsReadRelationsByUnquotedNamesAndCannotWriteToThem() {
    assertThat(server.sql("SELECT s::text FROM consort.Sale s ORDER BY Id"))
        .containsExactly("(1,x)", "(2,x)");
    assertThatThrownBy(() -> server.sql("DELETE FROM consort.large")).hasMessageContaining("view");
  }

  @Test
  void aSnapshotThatOutlivesItsProjectLeavesNoConnection() throws InterruptedException {
    Snapshot snapshot = project.snapshot();
    project.close();
    snapshot.close();
    String sessions = "SELECT pid FROM pg_stat_activity WHERE usename = '" + server.role + "'";
    // The server takes a moment to end a session.
    for (int wait = 0; wait < 500 && !server.sql(sessions).isEmpty(); wait++) {
      Thread.sleep(20);
    }
    assertThat(server.sql(sessions)).isEmpty();
  }

  @Test
  void anOpenReaderBlocksNoDataChangeAndKeepsItsVersion() throws Exception {
    project.apply(sales(10, 400), WriteOptions.DEFAULT);
    Connection dashboard = server.connect();
    Server.sql(dashboard, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    assertThat(Server.sql(dashboard, "SELECT count(*) FROM consort.large")).containsExactly("391");
    try (Snapshot snapshot = project.snapshot()) {
      int first = 1000;
      for (Strategy strategy : Strategy.values()) {
        project.apply(sales(first, first += 300), WriteOptions.of(strategy));
      }
      assertThat(Server.sql(dashboard, "SELECT count(*) FROM consort.large"))
          .containsExactly("391");
      assertThat(Server.sql(dashboard, "SELECT count(*) FROM consort.sale")).containsExactly("392");
      List<Change> diff = new ArrayList<>();
      snapshot.diff("large", (relation, change) -> diff.add(change));
      assertThat(diff).hasSize(390);
    }
    project.apply(sale(3));
    project.apply(sale(4));
    assertThat(server.sql("SELECT relname FROM pg_class WHERE relname LIKE '%$change%'")).isEmpty();
  }

  @Test
  void aWriterBlocksNoReaderAndASecondWriterQueues() throws Exception {
    Project other = server.open();
    assertThat(other.program().relations()).hasSize(2);
    List<CompletableFuture<Report>> queued = new ArrayList<>();
    Report first =
        project.apply(
            sales(10, 400),
            WriteOptions.of(Strategy.RECOMPUTE)
                .reportingTo(
                    activity -> {
                      assertThat(server.sql("SELECT count(*) FROM consort.sale"))
                          .containsExactly("2");
                      queued.add(
                          CompletableFuture.supplyAsync(
                              () -> other.apply(Change.delete("sale", 10L, "x"))));
                      while (server.sql("SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty()) {
                        assertThat(queued.get(0)).isNotDone();
                      }
                    }));
    assertThat(queued.get(0).get().version()).isEqualTo(first.version() + 1);
    server.write("rules.dl", LARGE.replace("> 1", "> 398"));
    other.sync();
    project.apply(sale(5), sale(500));
    assertThat(server.sql("SELECT id FROM consort.large ORDER BY 1")).containsExactly("399", "500");
  }

  @Test
  void twoFirstSyncsQueueToo() {
    Settings elsewhere =
        Settings.DEFAULT.with(server.cluster.url(server.database), "Fresh \"one\"");
    List<CompletableFuture<Report>> syncs =
        Stream.of(server.open(elsewhere), server.open(elsewhere))
            .map(
                each -> CompletableFuture.supplyAsync(each::sync, task -> new Thread(task).start()))
            .toList();
    assertThat(syncs).extracting(sync -> sync.join().version()).containsExactly(1L, 1L);
  }

  @Test
  void grantsAndDependentViewsSurviveOrAreNamed() throws Exception {
    String reader = server.database + "_reader";
    server.sql("CREATE ROLE " + reader + "; GRANT SELECT ON consort.large TO " + reader);
    server.sql("GRANT SELECT (note) ON consort.sale TO " + reader);
    server.sql("CREATE VIEW public.report AS SELECT id FROM consort.large");
    project.apply(Stream.of(sale(3)), WriteOptions.of(Strategy.RECOMPUTE));
    server
        .write("rules.dl", SOURCE)
        .write("large.sql", "CREATE VIEW large AS SELECT id FROM sale;");
    project.sync();
    server.write("large.sql", "CREATE VIEW large AS SELECT id, note FROM sale WHERE id > 2;");
    project.sync();
    assertThat(server.sql("TABLE public.report")).containsExactly("3");

    server.write("large.sql", "CREATE VIEW large AS SELECT note FROM sale;");
    assertThatThrownBy(project::sync).hasMessageContaining("`large`: it is used by view report");
    server.write("large.sql", "");
    assertThatThrownBy(project::sync).hasMessageContaining("cannot remove `large`");
    assertThat(server.sql("TABLE public.report")).containsExactly("3");

    server.sql("DROP VIEW public.report");
    server.write("rules.dl", "source sale(id: float, note: text).");
    server.write("large.sql", "CREATE VIEW large AS SELECT note FROM sale;");
    project.sync();
    assertThat(
            server.sql(
                """
                SELECT has_table_privilege('%1$s', 'consort.large', 'SELECT')
                UNION ALL SELECT has_column_privilege('%1$s', 'consort.sale', 'note', 'SELECT')
                UNION ALL SELECT has_column_privilege('%1$s', 'consort.sale', 'id', 'SELECT')"""
                    .formatted(reader)))
        .containsExactly("t", "t", "f");
  }

  @Test
  void nothingOfAnotherIsTakenOver() throws Exception {
    String admin = server.cluster.url(server.database);
    server.sql("CREATE SCHEMA theirs; CREATE TABLE theirs.accounts (id int)");
    assertThatThrownBy(server.open(Settings.DEFAULT.with(admin, "theirs"))::sync)
        .hasMessageContaining("`theirs` is not Consort's: it holds table theirs.accounts");
    assertThatThrownBy(
            server.open(new Settings("bob", admin, "consort", List.of(), false, 0, "", List.of()))
                ::sync)
        .hasMessageContaining("holds the project `local`, and this is `bob`");

    server.sql("CREATE TABLE consort.extra AS SELECT 7");
    server.write("more.dl", "source extra(id: int).");
    assertThatThrownBy(project::sync).hasMessageContaining("table consort.extra has that name");

    server.sql("DROP VIEW consort.large; CREATE VIEW consort.large AS SELECT 8");
    server.write("more.dl", "").write("rules.dl", SOURCE);
    project.sync();
    assertThat(server.sql("TABLE consort.extra UNION ALL TABLE consort.large"))
        .containsExactly("7", "8");
  }

  @Test
  void rowsCanBeDeletedUnderAPublicationOfAllTables() {
    server.sql("CREATE PUBLICATION everything FOR ALL TABLES");
    project.apply(Change.delete("sale", 2L, "x"));
    assertThat(server.sql("TABLE consort.large")).isEmpty();
  }

  @Test
  void longNamesWorkUnlessTheyBeginAlike() throws Exception {
    String name = "n".repeat(70);
    server.write("more.dl", "source " + name + "a(" + name + ": int).");
    project.sync();
    project.apply(Change.insert(name + "a", 5L));
    assertThat(server.sql("SELECT " + name + " FROM consort." + name + "a")).containsExactly("5");
    server.write("other.dl", "source " + name + "b(id: int).");
    assertThatThrownBy(project::sync).hasMessageContaining("first 63 bytes");
  }

  @Test
  void aRestoredDumpGoesOnWhereItWas() throws Exception {
    project.apply(sales(10, 400), WriteOptions.DEFAULT);
    String copy = server.cluster.createDatabase();
    server.cluster.run("pg_dump", "--format=custom", "--file=dump", server.url());
    server.cluster.run("pg_restore", "--dbname=" + server.cluster.url(copy), "dump");
    Project restored = server.open(Settings.DEFAULT.with(server.cluster.url(copy), null));
    try (Snapshot snapshot = restored.snapshot()) {
      List<Change> diff = new ArrayList<>();
      snapshot.diff((relation, change) -> diff.add(change));
      assertThat(diff).hasSize(780);
    }
    assertThat(restored.apply(Change.delete("sale", 10L, "x")).version()).isEqualTo(4);
    assertThat(restored.verify((relation, change) -> {})).isTrue();
  }

  @Test
  void aLostConnectionLeavesTheOldVersionAndTheNextWriteReconnects() {
    String disconnect =
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = '"
            + server.role
            + "'";
    WriteOptions cutOff = WriteOptions.DEFAULT.reportingTo(activity -> server.sql(disconnect));
    assertThatThrownBy(() -> project.apply(sales(10, 400), cutOff))
        .hasMessageContaining("lost the connection")
        .hasMessageNotContaining("word");
    assertThat(server.sql("SELECT count(*) FROM consort.sale")).containsExactly("2");
    assertThat(project.apply(sale(3)).version()).isEqualTo(3);
    server.sql(disconnect);
    assertThat(project.apply(sale(4)).version()).isEqualTo(4);
  }

  @Test
  void aPasswordReachesNeitherMessagesNorTheCatalog() {
    Project wrong =
        server.open(
            Settings.DEFAULT.with(server.url(server.role + ":hunter2", server.database), null));
    assertThatThrownBy(wrong::sync)
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("hunter2");
    assertThat(server.sql("SELECT value FROM consort.\"#catalog\""))
        .noneMatch(value -> value.contains("word"));
  }

  @Test
  void aSnapshotSaysSoWhenAnEditTookItsTables() throws Exception {
    try (Snapshot snapshot = project.snapshot()) {
      server.write("rules.dl", SOURCE + "relation large(note: text).\nlarge(N) :- sale(_, N).");
      project.sync();
      assertThatThrownBy(() -> snapshot.rows("large")).hasMessageContaining("edited while");
    }
  }

  @Test
  void aTransactionFromBeforeAnEditOfColumnsGetsItsRowsOrAnError() throws Exception {
    server.sql(
        "ALTER DEFAULT PRIVILEGES FOR ROLE %s REVOKE ALL ON FUNCTIONS FROM PUBLIC"
            .formatted(server.role));
    server.sql(
        "ALTER DEFAULT PRIVILEGES FOR ROLE %s GRANT SELECT ON TABLES TO PUBLIC"
            .formatted(server.role));
    server.sql("GRANT USAGE ON SCHEMA consort TO PUBLIC; CREATE ROLE " + server.role + "_other");
    Connection dashboard = server.connect();
    Server.sql(dashboard, "SET ROLE " + server.role + "_other");
    // New, wider, and then with two columns of one type in each other's place.
    for (String columns : List.of("id", "id, -id AS minus", "-id AS minus, id")) {
      Server.sql(dashboard, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
      server.write("v.sql", "CREATE VIEW v AS SELECT " + columns + " FROM sale;");
      project.sync();
      assertThatThrownBy(() -> Server.sql(dashboard, "SELECT id FROM consort.v"))
          .hasMessageContaining("consort.v was redefined after this transaction began")
          .cause()
          .hasFieldOrPropertyWithValue("SQLState", "40001");
      Server.sql(dashboard, "ROLLBACK");
      assertThat(Server.sql(dashboard, "SELECT id FROM consort.v ORDER BY 1"))
          .containsExactly("1", "2");
    }
    Server.sql(dashboard, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    server.write("v.sql", "CREATE VIEW v AS SELECT -id AS minus, id FROM sale WHERE id > 1;");
    project.sync();
    assertThat(Server.sql(dashboard, "SELECT id FROM consort.v ORDER BY 1"))
        .containsExactly("1", "2");
  }

  @Test
  void aReaderThatArrivesDuringAnEditWaitsForIt() throws Exception {
    Connection dashboard = server.connect();
    List<CompletableFuture<List<String>>> reads = new ArrayList<>();
    String held =
        "SELECT 1 FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation = 'consort.\"large$rows\"'::regclass";
    server.write(
        "rules.dl", SOURCE + "relation large(id: int, n: text). large(I, N) :- sale(I, N).");
    project.sync(
        WriteOptions.DEFAULT.reportingTo(
            activity -> {
              if (reads.isEmpty() && !server.sql(held).isEmpty()) {
                reads.add(
                    CompletableFuture.supplyAsync(
                        () -> Server.sql(dashboard, "SELECT id FROM consort.large ORDER BY 1")));
                while (server.sql("SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty()) {
                  assertThat(reads.get(0)).isNotDone();
                }
              }
            }));
    assertThat(reads.get(0).get()).containsExactly("1", "2");
  }

  private static Change sale(long id) {
    return Change.insert("sale", id, "x");
  }

  private static Stream<Change> sales(long first, long end) {
    return LongStream.range(first, end).mapToObj(SharedServerTest::sale);
  }
}
