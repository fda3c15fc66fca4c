package dev.consort.project.tables;

import static dev.consort.project.tables.CaptureTest.compared;
import static dev.consort.project.tables.CaptureTest.logged;
import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static dev.consort.project.tables.Shop.REPLICATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.WriteOptions;
import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to write reaches the project, through the stream wherever it can. */
class ReplicationTest {
  /** Too random to be compressed, so it is stored out of line. */
  private static final String LARGE =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 100) n)";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED", "MEMORY"})
  void eachKindOfWriteIsReadFromTheStream(Home home) throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(
          ORDERS + "; ALTER TABLE orders ADD note text; INSERT INTO orders VALUES (1, 'tea')");
      shop.declaring(REPLICATED).project.sync();
      assertThat(shop.installed()).isEmpty();

      logged(
          shop,
          "INSERT INTO orders VALUES (2, 'jam'), (3, NULL), (4, "
              + LARGE
              + "); UPDATE orders SET id = -id WHERE id < 3",
          "UPDATE orders SET note = 'item is not sent'; UPDATE orders SET id = 5 WHERE id = 4;"
              + " BEGIN; DELETE FROM orders; ROLLBACK;"
              + " BEGIN; INSERT INTO orders VALUES (6, 'a'); SAVEPOINT s; DELETE FROM orders; ROLLBACK TO s; COMMIT");
      shop.reopen();
      logged(
          shop,
          "ALTER TABLE orders DROP note, ADD more int DEFAULT 1;"
              + " WITH gone AS (DELETE FROM orders RETURNING *) INSERT INTO orders SELECT -id, item FROM gone");
      compared(
          shop,
          "INSERT INTO orders VALUES (20, 'x'); TRUNCATE orders; INSERT INTO orders VALUES (21, 'y')");
      assertThat(shop.status("orders").comparedInFull()).contains("truncated");
    }
  }

  /** The source declares no key, and has equal rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ADD PRIMARY KEY (code, flag, seen) INCLUDE (id)",
        "REPLICA IDENTITY FULL",
        "ADD CONSTRAINT one UNIQUE (long), REPLICA IDENTITY USING INDEX one"
      })
  void rowsAreFoundByAnyReplicaIdentity(String identity) throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(
          """
          CREATE TABLE orders (id int, item text, code char(6), flag bool DEFAULT true,
            seen timestamptz DEFAULT now(), long text NOT NULL, other int);
          ALTER TABLE orders ALTER long SET STORAGE EXTERNAL; ALTER TABLE orders %s;
          INSERT INTO orders (id, item, code, long)
          SELECT n %% 2, CASE WHEN n > 4 THEN %s END, 'é' || n, n || left(%2$s, 2100) FROM generate_series(1, 8) n"""
              .formatted(identity, LARGE));
      shop.declaring(REPLICATED).project.sync();

      logged(
          shop,
          "UPDATE orders SET id = id + 1 WHERE code > 'é2'; UPDATE orders SET other = 1",
          "UPDATE orders SET code = code || 'x', long = code WHERE id = 1; DELETE FROM orders WHERE code IN ('é1x', 'é8', 'é5x')");
    }
  }

  @Test
  void valuesAreTheSameFromTheTableAndFromTheStream() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      List<String> cases =
          List.of(
              "uuid|text|A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
              "jsonb|text|{\"b\":1,\"a\":\"ü😀\"}",
              "bool|text|t",
              "flag|text|f",
              "char(4)|text|a b",
              "inet|text|10.0.0.1",
              "inet|text|::1",
              "inet|text|10.0.0.1/8",
              "cidr|text|10.0.0.1",
              "\"char\"|text|x",
              "name|text|n ",
              "bytea|text|\\\\000a",
              "mood|text|glad",
              "bool[]|text|{t,NULL}",
              "interval|text|1 day 02:00",
              "money|text|12.5",
              "timestamptz|text|2026-01-31 09:00",
              "float8|text|0.1234567890123",
              "numeric|text|1.50",
              "timestamptz|timestamp|2026-01-31 09:00:00.5",
              "date|timestamp|0001-01-01",
              "timestamp|timestamp|9999-12-31 23:59:59.999999",
              "date|date|2024-02-29",
              "flag|bool|t",
              "numeric|int|3.00",
              "float8|int|-9223372036854775808",
              "real|int|1e15",
              "smallint|int|-7",
              "real|float|0.1",
              "float8|float|-0",
              "float8|float|5e-324",
              "real|float|-Infinity",
              "numeric|float|NaN",
              "numeric|float|0.12345678901234567890123",
              "bigint|float|9007199254740992",
              "real|decimal(5,2)|0.1",
              "float8|decimal(38,2)|1e20",
              "int|decimal(5,2)|999",
              "numeric|decimal(12,3)|1.5000",
              "timestamptz|timestamptz|2026-01-31 09:00:00.5",
              "numeric|numeric|1.50",
              "real|real|0.1",
              "uuid|uuid|A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
              "jsonb|jsonb|{\"b\":1,\"a\":\"ü😀\"}",
              "interval|interval|1 mon -1 day 02:00",
              "time|time|09:00:00.5",
              "bytea|bytea|\\\\000a",
              "text[]|text[]|{a b,NULL}");
      List<String> columns = new ArrayList<>();
      List<String> declared = new ArrayList<>();
      List<String> values = new ArrayList<>();
      for (String each : cases) {
        String[] parts = each.split("\\|", -1);
        declared.add("c" + columns.size() + ": " + parts[1]);
        columns.add("c" + columns.size() + " " + parts[0]);
        values.add("'" + parts[2] + "'");
      }
      shop.owning(
          "CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN flag AS bool; CREATE TABLE \"Odd 'name'?\" (id serial PRIMARY KEY, %s)"
              .formatted(String.join(", ", columns)));
      shop.sql(
          "ALTER DATABASE %s SET TimeZone = 'Asia/Tokyo'; ALTER DATABASE %1$s SET extra_float_digits = -9"
              .formatted(shop.database));
      String table = "public.\\\"Odd 'name'?\\\"";
      String list = "(" + String.join(", ", declared) + ")";
      shop.rules(
              shop.source("compared" + list, table)
                  + shop.source("streamed" + list, table, REPLICATED))
          .project
          .sync();

      shop.sql(
          "INSERT INTO \"Odd 'name'?\" VALUES (DEFAULT); INSERT INTO \"Odd 'name'?\" VALUES (DEFAULT, "
              + String.join(", ", values)
              + ")");
      shop.refresh();
      assertThat(shop.status("streamed").comparedInFull()).isEmpty();
      assertThat(shop.rows("streamed")).isEqualTo(shop.rows("compared")).hasSize(2);

      shop.sql("ALTER TYPE mood RENAME VALUE 'glad' TO 'happy'");
      shop.refresh();
      assertThat(shop.rows("streamed"))
          .isEqualTo(shop.rows("compared"))
          .anyMatch(row -> row.contains("happy"));
    }
  }

  @Test
  void whatTheStreamDoesNotTellIsNoticed() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(CaptureTest.PARTITIONED + "; ALTER TABLE orders ADD PRIMARY KEY (id)");
      shop.declaring(REPLICATED).project.sync();
      shop.sql("SET ROLE " + shop.owner);

      logged(
          shop,
          "INSERT INTO orders VALUES (1, 'tea'), (101, 'jam'); INSERT INTO low VALUES ('rye', 2)",
          "UPDATE orders SET id = 199 - id;"
              + " CREATE TABLE brief PARTITION OF orders DEFAULT; INSERT INTO orders VALUES (500, 'x'); DROP TABLE brief");
      compared(
          shop,
          "CREATE TABLE more AS SELECT 300 AS id, text 'nut' AS item; ALTER TABLE more ALTER id SET NOT NULL;"
              + " ALTER TABLE orders ATTACH PARTITION more DEFAULT",
          "ALTER TABLE orders DETACH PARTITION low",
          "ALTER TABLE orders ALTER item TYPE text USING item || '!'",
          "ALTER TABLE orders DROP item, ADD item text DEFAULT 'new'",
          "ALTER TABLE more REPLICA IDENTITY FULL");
      logged(shop, "INSERT INTO low VALUES ('no longer ours', 3); UPDATE orders SET item = id");
      compared(
          shop,
          "ALTER TABLE high0 REPLICA IDENTITY FULL; DELETE FROM high WHERE id = 198; ALTER TABLE high0 REPLICA IDENTITY DEFAULT",
          "ALTER TABLE orders RENAME TO former; CREATE TABLE orders AS TABLE former; ALTER TABLE orders ADD PRIMARY KEY (id)");
      assertThat(shop.published()).containsExactly("orders");
      logged(shop, "DELETE FROM former; DELETE FROM orders WHERE id = 300");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {REPLICATED, CAPTURED})
  void aTypeThatIsStoredAlikeButReadOtherwiseIsCompared(String capture) throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS + "; INSERT INTO orders VALUES (1, 'tea')");
      shop.rules(shop.source("orders(item: text)", "orders", capture)).project.sync();
      shop.rules(shop.source("orders(item: char(5))", "orders", capture)).project.sync();
      assertThat(shop.rows("orders")).containsExactly("[tea  ]");
    }
  }

  /** In each of two tables, these keys make the same number. */
  @Test
  void keysThatShareANumberAreToldApart() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(
          """
          CREATE TABLE orders (id bigint PRIMARY KEY, item text); CREATE TABLE child (PRIMARY KEY (id)) INHERITS (orders);
          INSERT INTO orders VALUES (1, 'tea'), ('orders'::regclass::oid::bigint << 32, 'jam');
          INSERT INTO child VALUES (1, 'rye'), ('child'::regclass::oid::bigint << 32, 'oat')""");
      shop.declaring(REPLICATED).project.sync();

      logged(shop, "UPDATE child SET item = 'fig' WHERE id = 1");
      compared(shop, "DELETE FROM child WHERE id > 1");
    }
  }

  /** The rows that so many edits replace are found inside the project's database. */
  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED", "MEMORY"})
  void manyEditsGiveWhatFewWould(Home home) throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(
          """
          CREATE TABLE orders (id bigint PRIMARY KEY, item text); CREATE TABLE child (PRIMARY KEY (id)) INHERITS (orders);
          INSERT INTO orders SELECT n, nullif(n % 3, 0) FROM generate_series(1, 6000) n;
          INSERT INTO orders VALUES ('orders'::regclass::oid::bigint << 32, 'jam');
          INSERT INTO child VALUES ('child'::regclass::oid::bigint << 32, 'oat')""");
      shop.declaring(REPLICATED).project.sync();
      logged(
          shop,
          "DELETE FROM orders WHERE id <= 1200; INSERT INTO orders VALUES (1, 'again')",
          "UPDATE orders SET item = CASE WHEN id > 2000 THEN 'new' ELSE item END, id = CASE WHEN id > 2200 THEN -id ELSE id END WHERE id BETWEEN 2 AND 2400",
          "UPDATE orders SET item = 'twice' WHERE id < 2400; DELETE FROM orders WHERE id < 0");
      compared(shop, "DELETE FROM orders WHERE id < 4000; DELETE FROM child");
    }
  }

  /** It passes both the bound of the backlog and that of a batch, and returns to earlier rows. */
  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "MEMORY"})
  void aTransactionMayBeLargerThanWhatIsHeldInMemory(Home home) throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(
          ORDERS + "; ALTER TABLE orders ADD padding text; INSERT INTO orders VALUES (0, 'tea')");
      shop.declaring(REPLICATED).project.sync();

      logged(
          shop,
          """
          INSERT INTO orders SELECT n, n % 3, repeat('x', 100000) FROM generate_series(1, 100) n;
          UPDATE orders SET id = -id, item = item || '!'; DELETE FROM orders WHERE id % 5 = 0;
          UPDATE orders SET item = NULL WHERE id % 2 = 0""",
          // The second batch is large too, and replaces rows that only the first has.
          """
          INSERT INTO orders SELECT n, 'first', repeat('x', 7500) FROM generate_series(1, 1119) n;
          DELETE FROM orders WHERE id BETWEEN 1 AND 1100""");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "MEMORY"})
  void aLoadAndTheStreamMeetExactly(Home home) throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(ORDERS + "; CREATE TABLE twin (id int); CREATE TABLE plain (id int)");
      shop.rules(
          shop.source("orders(id: int, item: text)", "orders", REPLICATED)
              + shop.source("twin(id: int)", "twin", CAPTURED)
              + shop.source("plain(id: int)", "plain"));
      var done = new AtomicBoolean();
      var next = new AtomicInteger();
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      for (Connection connection : List.of(shop.connect(), shop.connect())) {
        String write =
            "INSERT INTO orders VALUES (%s); SELECT pg_sleep(random() / 100); INSERT INTO twin VALUES (%1$s); INSERT INTO plain VALUES (%1$s)";
        Runnable writing =
            () -> {
              while (!done.get()) {
                Shop.sql(connection, write.formatted(next.incrementAndGet()));
              }
            };
        writers.add(CompletableFuture.runAsync(writing, work -> new Thread(work).start()));
      }
      try {
        shop.project.sync();
        for (int round = 0; round < 3; round++) {
          assertThat(shop.rows("orders").stream().map(row -> row.replace(", null", "")).toList())
              .isEqualTo(shop.rows("twin"))
              .isEqualTo(shop.rows("plain"));
          shop.refresh();
          assertThat(shop.status("orders").comparedInFull()).isEmpty();
        }
      } finally {
        done.set(true);
        writers.forEach(CompletableFuture::join);
      }
    }
  }

  /** A commit that waits for a standby is in the log, and so in the stream, but in no snapshot. */
  @Test
  void aCommitThatIsNotYetVisibleIsNeitherTakenNorLost() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();
      Connection slow = shop.connect();
      shop.sql("SET synchronous_commit = local");
      shop.sql("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
      CompletableFuture<?> commit;
      try {
        shop.sql("SELECT pg_reload_conf(), pg_sleep(0.2)");
        commit =
            CompletableFuture.runAsync(
                () -> Shop.sql(slow, "INSERT INTO orders VALUES (1, 'logged first')"));
        Shop.eventually(
            () ->
                assertThat(shop.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
                    .isNotEmpty());
        logged(shop, "INSERT INTO orders VALUES (2, 'visible first')");
        shop.project.refreshInFull(WriteOptions.DEFAULT);
        assertThat(shop.rows("orders")).hasSize(1);
      } finally {
        shop.sql("ALTER SYSTEM RESET synchronous_standby_names");
        shop.sql("SELECT pg_reload_conf()");
      }
      commit.join();
      assertThat(shop.refreshReadsAll()).isFalse();
      assertThat(shop.rows("orders")).hasSize(2);
    }
  }

  @Test
  void nothingIsConsumedByAPlanAVerificationOrAFailure() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning("CREATE TABLE orders (id numeric PRIMARY KEY, item text)");
      shop.rules(
          shop.source("orders(id: int, item: text)", "orders", REPLICATED)
              + "relation sold(item: text). sold(I) :- orders(_, I).\n"
              + "relation bad(id: int). bad(N) :- orders(N, _), N < 0. assert empty bad.");
      shop.project.check();
      shop.project.plan(WriteOptions.DEFAULT);
      assertThat(shop.replicationObjects()).isEmpty();
      shop.project.sync();

      shop.sql("INSERT INTO orders VALUES (1, 'tea'), (-2, 'jam')");
      assertThatThrownBy(shop::refresh).hasMessageContaining("bad(-2)");
      shop.sql("UPDATE orders SET id = 2 WHERE id = -2");
      shop.project.plan(WriteOptions.DEFAULT);
      assertThat(shop.project.verifySources((relation, change) -> {})).isTrue();
      assertThat(shop.refreshReadsAll()).isFalse();

      shop.sql("INSERT INTO orders VALUES (2.5, 'rye')");
      assertThatThrownBy(shop::refresh).hasMessageContaining("2.5 in the column `id`");
      compared(shop, "DELETE FROM orders WHERE id = 2.5");
    }
  }

  @Test
  void aLostSlotOrPublicationIsMendedByComparingOnce() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();
      String name = shop.slot("slot_name");
      int id = 0;
      for (String loss :
          List.of(
              "SELECT pg_drop_replication_slot('%s')",
              "SELECT pg_replication_slot_advance('%s', pg_current_wal_lsn())",
              "DROP PUBLICATION %s",
              "ALTER PUBLICATION %s DROP TABLE orders; DELETE FROM orders WHERE id = 1; ALTER PUBLICATION %1$s ADD TABLE orders")) {
        Shop.eventually(() -> assertThat(shop.slot("active")).isEqualTo("f"));
        shop.sql("INSERT INTO orders VALUES (" + ++id + ", 'before')");
        shop.sql(loss.formatted(name));
        compared(shop, "INSERT INTO orders VALUES (" + ++id + ", 'after')");
        logged(shop, "UPDATE orders SET item = 'mended'");
      }
    }
  }

  @Test
  void aRestartLosesNothingAndAFailoverIsMendedByComparingOnce() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();
      logged(shop, "INSERT INTO orders VALUES (1, 'tea')");
      shop.sql("INSERT INTO orders VALUES (2, 'jam')");
      shop.cluster.restart(true);
      shop.reconnect();
      assertThat(shop.refreshReadsAll()).isFalse();

      Files.createFile(shop.cluster.folder().resolve("data/standby.signal"));
      try {
        shop.cluster.restart(false);
        assertThatThrownBy(shop::refresh).hasMessageContaining("cannot follow a standby");
      } finally {
        shop.cluster.run("pg_ctl", "promote", "--pgdata=data", "--wait");
        shop.reconnect();
      }
      compared(shop, "INSERT INTO orders VALUES (3, 'rye')");
      logged(shop, "DELETE FROM orders WHERE id = 1");
    }
  }
}
