package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writers and migrations run while the server is killed, PostgreSQL restarts and connections drop.
 * {@code -Drounds=N} repeats the faults, and {@code -Dengine=embedded} or {@code postgres} keeps
 * the project elsewhere than in memory.
 */
class LiveDatabaseTest {
  private static final String TABLES =
      """
      CREATE TABLE account (id int PRIMARY KEY, branch int, balance bigint, bio text);
      CREATE TABLE entry (id bigserial, day int, branch int, amount int, PRIMARY KEY (id, day)) PARTITION BY LIST (day);
      CREATE TABLE entry0 PARTITION OF entry FOR VALUES IN (0);
      CREATE TABLE tag (branch int, word text); ALTER TABLE tag REPLICA IDENTITY FULL;
      CREATE TABLE visit (branch int);
      INSERT INTO account SELECT n, n % 5, 0, (SELECT string_agg(md5(n || '.' || m), '') FROM generate_series(1, 90) m)
      FROM generate_series(0, 49) n""";

  /** The visits have another URL, so that the replicated tables are followed without snapshots. */
  private static final String SOURCES =
      """
      source account(branch: int, balance: int, bio: text) from table "public.account" with (capture = "replication", database = "%1$s").
      source entry(branch: int, amount: int) from table "public.entry" with (capture = "replication", database = "%1$s").
      source tag(branch: int, word: text) from table "public.tag" with (capture = "replication", database = "%1$s").
      source visit(branch: int) from table "public.visit" with (capture = "triggers", database = "%1$s?connect_timeout=30").
      assert empty torn.
      """;

  /** Every transaction leaves the books balanced, so only a part of one could fill `torn`. */
  private static final Map<String, String> VIEWS =
      Map.of(
          "torn",
          "select a.total from (select coalesce(sum(balance), 0) as total from account) a,"
              + " (select coalesce(sum(amount), 0) as total from entry) e where a.total <> e.total",
          "branches",
          "select branch, sum(balance) as total, max(bio) as bio, count(*) as n from account group by branch",
          "tagged",
          "select word, sum(amount) as total, max(amount) as most from tag join entry using (branch) group by word",
          "visits",
          "select branch, count(*) as n from visit group by branch");

  private static final List<String> WRITES =
      List.of(
          "WITH moved AS (UPDATE account SET balance = balance + %2$s WHERE abs(id) = %1$s RETURNING branch)"
              + " INSERT INTO entry (day, branch, amount) SELECT 0, branch, %2$s FROM moved",
          "WITH gone AS (DELETE FROM entry WHERE id IN (SELECT id FROM entry0 ORDER BY id LIMIT 1) RETURNING amount)"
              + " UPDATE account SET balance = balance - (SELECT coalesce(sum(amount), 0) FROM gone) WHERE id = 0",
          "UPDATE account SET id = -id, branch = %2$s %% 5 WHERE abs(id) = %1$s",
          "INSERT INTO tag VALUES (%1$s %% 5, 'w' || %2$s %% 3); INSERT INTO visit VALUES (%1$s %% 5)",
          "DELETE FROM tag WHERE branch = %1$s; DELETE FROM visit WHERE branch = %1$s",
          "UPDATE account SET balance = %2$s; SELECT 1 / 0");

  private static final List<String> MIGRATIONS =
      List.of(
          "ALTER TABLE account ADD extra int DEFAULT 1",
          "CREATE TABLE entry1 (LIKE entry INCLUDING DEFAULTS); INSERT INTO entry1 (day, branch, amount) VALUES (1, 2, 700);"
              + " ALTER TABLE entry ATTACH PARTITION entry1 FOR VALUES IN (1); UPDATE account SET balance = balance + 700 WHERE id = 0",
          "ALTER TABLE account DROP extra",
          "ALTER TABLE tag ALTER word TYPE text USING upper(word)",
          "DROP TABLE entry1; UPDATE account SET balance = balance - 700 WHERE id = 0",
          "TRUNCATE tag, visit",
          "VACUUM FULL account");

  private final PostgresCluster cluster = PostgresCluster.logical();
  private final AtomicBoolean isDone = new AtomicBoolean();
  private final List<Child> servers = new ArrayList<>();
  private String database;

  @TempDir Path folder;
  @TempDir Path scratch;

  @Test
  void everyVersionIsWholeAndEveryViewEndsUpRight() throws Exception {
    createProject();
    List<CompletableFuture<Void>> application =
        List.of(repeat(WRITES, 1), repeat(WRITES, 2), repeat(MIGRATIONS, 0));
    try {
      serve();
      for (int round = 0; round < Integer.getInteger("rounds", 1); round++) {
        awaitProgress();
        sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'consort' AND datname = current_database()");
        awaitProgress();
        cluster.restart(round % 2 == 1);
        awaitProgress();
        kill();
        serve();
      }
      awaitProgress();
      isDone.set(true);
      application.forEach(CompletableFuture::join);

      for (String view : VIEWS.keySet()) {
        List<String> expected = sql(VIEWS.get(view));
        await(() -> rows(view).equals(expected));
        assertThat(rows(view)).as(view).isEqualTo(expected);
      }
      assertThat(Run.in(folder, "verify", "--sources").exit()).isZero();
      for (Child server : servers) {
        assertThat(server.output())
            .doesNotContain("torn", "internal error", "the server has dropped it");
      }
    } finally {
      isDone.set(true);
      kill();
    }
    assertThat(Run.in(folder, "uninstall").succeeded()).contains("removed the slot consort_");
    assertThat(
            sql("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
    assertThat(Run.in(folder, "uninstall").succeeded()).isEqualTo("nothing was installed\n");
  }

  private void createProject() throws Exception {
    database = cluster.createDatabase();
    sql(TABLES);
    String engine = System.getProperty("engine", "memory");
    Files.writeString(
        folder.resolve("consort.toml"),
        "database = \"" + (engine.equals("postgres") ? cluster.url(database) : engine) + "\"\n");
    Files.writeString(folder.resolve("sources.dl"), SOURCES.formatted(cluster.url(database)));
    var views = new StringBuilder();
    VIEWS.forEach((name, query) -> views.append("create view " + name + " as " + query + ";\n"));
    Files.writeString(folder.resolve("views.sql"), views);
  }

  private void serve() throws IOException {
    Child server = new Child(folder, scratch, "serve", "--port=0");
    servers.add(server);
    await(() -> output(server).contains("serving on"));
    assertThat(server.output()).contains("serving on");
  }

  private void kill() throws InterruptedException {
    Child server = servers.get(servers.size() - 1);
    server.kill();
    server.exit();
  }

  /** Waits until a write that is made now has reached the server. */
  private void awaitProgress() throws SQLException {
    String word = UUID.randomUUID().toString();
    await(
        () ->
            attempt(
                "UPDATE account SET bio = 'z"
                    + System.currentTimeMillis()
                    + word
                    + "' WHERE id = 0"));
    await(() -> rows("branches").toString().contains(word));
    assertThat(rows("branches").toString())
        .as(output(servers.get(servers.size() - 1)))
        .contains(word);
  }

  /** Writers pick statements at random. Migrations, with the seed 0, run in order. */
  private CompletableFuture<Void> repeat(List<String> statements, int seed) {
    var random = new Random(seed);
    Runnable work =
        () -> {
          for (int count = 0; !isDone.get(); ) {
            try (Connection connection = cluster.connect(database)) {
              while (!isDone.get() && !connection.isClosed()) {
                String next =
                    statements.get(
                        seed == 0
                            ? count++ % statements.size()
                            : random.nextInt(statements.size()));
                attempt(connection, next.formatted(random.nextInt(50), random.nextInt(100)));
                pause(seed == 0 ? 400 : 10);
              }
            } catch (SQLException restarting) {
              pause(50);
            }
          }
        };
    return CompletableFuture.runAsync(work, each -> new Thread(each).start());
  }

  private boolean attempt(String sql) {
    try (Connection connection = cluster.connect(database)) {
      return attempt(connection, sql);
    } catch (SQLException restarting) {
      return false;
    }
  }

  /** A transaction may fail by design, by a deadlock or by a restart. */
  private static boolean attempt(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return true;
    } catch (SQLException undone) {
      return false;
    }
  }

  private List<String> rows(String view) {
    return Run.in(folder, "show", view, "--format", "csv").out().lines().skip(1).sorted().toList();
  }

  /** The rows of a statement as sorted lines of CSV. */
  private List<String> sql(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection connection = cluster.connect(database);
        Statement statement = connection.createStatement()) {
      for (ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
          rows != null && rows.next(); ) {
        var line = new StringJoiner(",");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          line.add(rows.getString(column));
        }
        lines.add(line.toString());
      }
    }
    return lines.stream().sorted().toList();
  }

  private static String output(Child server) {
    try {
      return server.output();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Gives up after a while, and leaves the complaint to an assertion. */
  private static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!condition.getAsBoolean() && System.nanoTime() < deadline) {
      pause(100);
    }
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }
}
