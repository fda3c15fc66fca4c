package dev.consort.project.tables;

import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.consort.project.WriteOptions;
import dev.consort.project.tables.Shop.Home;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Every way to write reaches the project, through the log wherever it can. */
class CaptureTest {
  static final String PARTITIONED =
      """
      CREATE TABLE orders (id int, item text) PARTITION BY RANGE (id);
      CREATE TABLE low (item text, gone int, id int); ALTER TABLE low DROP gone;
      ALTER TABLE orders ATTACH PARTITION low FOR VALUES FROM (0) TO (100);
      CREATE TABLE high PARTITION OF orders FOR VALUES FROM (100) TO (200) PARTITION BY HASH (id);
      CREATE TABLE high0 PARTITION OF high FOR VALUES WITH (MODULUS 1, REMAINDER 0)""";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void eachKindOfWriteIsReadFromTheLog(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(
          """
          CREATE TABLE orders (gone int, id int PRIMARY KEY, item text,
            parent int REFERENCES orders ON DELETE CASCADE ON UPDATE CASCADE);
          ALTER TABLE orders DROP gone; INSERT INTO orders VALUES (1, 'tea')""");
      shop.declaring(CAPTURED).project.sync();
      logged(
          shop,
          "INSERT INTO orders VALUES (2, 'jam', 1), (3, NULL, 2), (4, 'tea', NULL)",
          "UPDATE orders SET id = id + 10 WHERE id < 4",
          "INSERT INTO orders VALUES (4, 'rye'), (5, 'oat') ON CONFLICT (id) DO UPDATE SET item = excluded.item",
          "DELETE FROM orders WHERE id = 11",
          "BEGIN; DELETE FROM orders; ROLLBACK",
          "BEGIN; INSERT INTO orders VALUES (6, 'a'); SAVEPOINT s; DELETE FROM orders; ROLLBACK TO s; COMMIT",
          "WITH gone AS (DELETE FROM orders RETURNING *) INSERT INTO orders SELECT -id, item FROM gone",
          "INSERT INTO orders SELECT n, n % 7 FROM generate_series(1000, 1700) n",
          "UPDATE orders SET item = NULL WHERE id > 1200",
          "SET session_replication_role = replica; INSERT INTO orders VALUES (7, 'fig');"
              + " UPDATE orders SET item = 'nut' WHERE id < 0; DELETE FROM orders WHERE id = 1000;"
              + " RESET session_replication_role");
      shop.connect()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY orders (id, item) FROM STDIN", new StringReader("8\tegg\n9\t\\N\n"));
      logged(shop, "VACUUM ANALYZE");
      assertThat(shop.sql("SELECT count(*) FROM " + shop.log())).containsExactly("1");
      compared(
          shop,
          "INSERT INTO orders VALUES (20, 'x'); TRUNCATE orders; INSERT INTO orders VALUES (21, 'y')");
      logged(shop, "DELETE FROM orders");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void consumptionFollowsCommits(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(ORDERS).declaring(CAPTURED);
      Connection slow = shop.connect();
      Shop.sql(slow, "BEGIN; INSERT INTO orders VALUES (1, 'before the triggers')");
      WriteOptions writingMeanwhile =
          WriteOptions.DEFAULT.reportingTo(
              activity -> {
                if (activity.equals("reading public.orders")) {
                  Shop.sql(slow, "INSERT INTO orders VALUES (2, 'during the load')");
                }
              });
      var sync = CompletableFuture.runAsync(() -> shop.project.sync(writingMeanwhile));
      shop.awaitBlockedSession();
      shop.sql("INSERT INTO orders VALUES (3, 'past the waiting sync')");
      Shop.sql(slow, "COMMIT");
      sync.join();
      assertThat(shop.rows("orders")).hasSize(2);

      Shop.sql(slow, "BEGIN; INSERT INTO orders VALUES (4, 'logged first, committed last')");
      logged(shop, "INSERT INTO orders VALUES (5, 'overtaking')");
      Shop.sql(slow, "COMMIT");
      assertThat(shop.refreshReadsAll()).isFalse();
      assertThat(shop.rows("orders")).hasSize(5);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "OTHER_DATABASE"})
  void everyVersionIsOneThatConcurrentWritersCommitted(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(
          PARTITIONED + "; INSERT INTO orders SELECT n * 5, n % 3 FROM generate_series(0, 29) n");
      var done = new AtomicBoolean();
      List<CompletableFuture<Void>> writers =
          Stream.of(0, 1, 2)
              .map(
                  number ->
                      CompletableFuture.runAsync(
                          () -> shuffle(shop, number, done), work -> new Thread(work).start()))
              .toList();
      try {
        shop.declaring(CAPTURED).project.sync();
        for (int round = 0; round < 15; round++) {
          assertThat(shop.rows("orders")).hasSize(30);
          shop.refresh();
        }
      } finally {
        done.set(true);
        writers.forEach(CompletableFuture::join);
      }
      assertThat(shop.refreshReadsAll()).isFalse();
    }
  }

  @Test
  void partitionsAreFollowedAsTheyComeAndGo() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(PARTITIONED).declaring(CAPTURED).project.sync();
      shop.sql("SET ROLE " + shop.owner);
      logged(
          shop,
          "INSERT INTO orders VALUES (1, 'tea'), (101, 'jam')",
          "INSERT INTO low VALUES ('rye', 2); INSERT INTO high VALUES (102, 'oat'); INSERT INTO high0 VALUES (103, 'fig')",
          "UPDATE orders SET id = 199 - id",
          "DELETE FROM low WHERE id = 98",
          "RESET ROLE; SET session_replication_role = replica; UPDATE orders SET id = 199 - id;"
              + " RESET session_replication_role; SET ROLE "
              + shop.owner);
      compared(
          shop,
          "CREATE TABLE brief PARTITION OF orders DEFAULT; INSERT INTO orders VALUES (500, 'x'); DROP TABLE brief",
          "CREATE TABLE more AS SELECT 300 AS id, text 'nut' AS item; ALTER TABLE orders ATTACH PARTITION more DEFAULT");
      logged(
          shop, "INSERT INTO more VALUES (301, 'egg')", "INSERT INTO orders VALUES (302, 'egg')");
      compared(shop, "TRUNCATE high0", "ALTER TABLE orders DETACH PARTITION low");
      logged(
          shop,
          "INSERT INTO low VALUES ('no longer ours', 3)",
          "DELETE FROM orders WHERE id = 300");
      assertThat(shop.sql("SELECT tgname FROM pg_trigger WHERE tgrelid = 'low'::regclass"))
          .isEmpty();
      compared(shop, "DROP TABLE more");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {PARTITIONED, "CREATE TABLE orders (id int, item text)"})
  void everyKindOfMergeIsReadFromTheLog(String table) throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      int version = Integer.parseInt(shop.sql("SHOW server_version_num").get(0));
      assumeTrue(version >= 150_000, "MERGE came with PostgreSQL 15");
      shop.owning(table + "; INSERT INTO orders VALUES (1, 'tea'), (2, 'jam'), (101, 'rye')");
      shop.declaring(CAPTURED).project.sync();
      String moving =
          "MERGE INTO orders USING (VALUES %s) s(n) ON id = n WHEN MATCHED AND item = 'jam' THEN %s"
              + " WHEN MATCHED THEN UPDATE SET id = 199 - id WHEN NOT MATCHED THEN %s";
      logged(
          shop,
          moving.formatted("(1)", "DO NOTHING", "DO NOTHING"),
          moving.formatted("(198), (3)", "DO NOTHING", "INSERT VALUES (n, 'oat')"),
          moving.formatted("(4), (2), (101)", "DELETE", "INSERT VALUES (n, 'fig')"));
      if (version >= 170_000) {
        logged(
            shop,
            "WITH m AS (%s) INSERT INTO orders VALUES (6, 'egg')"
                .formatted(moving.formatted("(5), (3)", "DELETE", "INSERT VALUES (n, 'nut')")));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {PARTITIONED, ORDERS})
  void aColumnThatIsNotDeclaredStopsNothing(String table) throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(table + "; ALTER TABLE orders ADD due date").declaring(CAPTURED).project.sync();
      logged(shop, "INSERT INTO orders VALUES (1, 'tea', '10000-01-01')");
      shop.sql("ALTER TABLE orders DROP due; INSERT INTO orders VALUES (2, 'jam')");
      shop.refresh();
      shop.assertCurrent();
      logged(shop, "DELETE FROM orders WHERE id = 1");
    }
  }

  @Test
  void theStatementTriggersOfEarlierReleasesLeaveAPartitionedTable() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(PARTITIONED).declaring(CAPTURED).project.sync();
      List<String> installed = shop.installed();
      String trigger = shop.log().substring("consort.".length()).replaceFirst("\"$", "\\$insert\"");
      shop.sql(
          "CREATE TRIGGER %s AFTER INSERT ON orders REFERENCING NEW TABLE added EXECUTE FUNCTION %s()"
              .formatted(trigger, shop.log()));
      compared(shop, "INSERT INTO orders VALUES (1, 'logged twice')");
      assertThat(shop.installed()).isEqualTo(installed);
    }
  }

  /** Every role may call the function, since it may add a partition. */
  @Test
  void aTableThatBorrowsTheFunctionAddsNoRowAndRunsNoCode() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(PARTITIONED).declaring(CAPTURED).project.sync();
      shop.sql(
          """
          CREATE TYPE kind AS ENUM ('tea');
          CREATE FUNCTION spelt(kind) RETURNS text IMMUTABLE LANGUAGE plpgsql
            AS 'BEGIN RAISE ''the cast was run''; END';
          CREATE CAST (kind AS text) WITH FUNCTION spelt AS IMPLICIT;
          CREATE TABLE alike (id int, item text); CREATE TABLE unlike (id int, item kind)""");
      for (String table : List.of("alike", "unlike")) {
        shop.sql(
            "CREATE TRIGGER mine AFTER INSERT ON %s FOR EACH ROW EXECUTE FUNCTION %s()"
                .formatted(table, shop.log()));
      }
      compared(shop, "INSERT INTO unlike VALUES (1, 'tea'); INSERT INTO alike VALUES (2, 'jam')");
      compared(
          shop,
          """
          CREATE TRIGGER mine AFTER INSERT ON alike FOR EACH ROW EXECUTE FUNCTION %s();
          INSERT INTO alike VALUES (3, 'rye'); DROP TRIGGER mine ON alike"""
              .formatted(shop.log()));
      assertThat(shop.rows("orders")).isEmpty();
    }
  }

  @Test
  void aNewPartitionNeedsNothingMoreOfTheOwner() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.creating(
          PARTITIONED + "; GRANT SELECT, TRIGGER ON ALL TABLES IN SCHEMA public TO " + shop.role);
      shop.declaring(CAPTURED).project.sync();
      String trigger = shop.sql("SELECT tgname FROM pg_trigger WHERE tgname LIKE '%$row'").get(0);
      compared(shop, "ALTER TABLE orders ENABLE ALWAYS TRIGGER \"" + trigger + "\"");
      shop.creating("CREATE TABLE more PARTITION OF orders DEFAULT");
      compared(shop, "INSERT INTO more VALUES (300, 'nut')");
      logged(shop, "INSERT INTO orders VALUES (301, 'egg'), (1, 'tea')");
      compared(shop, "ALTER TABLE orders DETACH PARTITION more");
      logged(shop, "DELETE FROM more", "DELETE FROM orders");
    }
  }

  @Test
  void aPartitionOrAParentByInheritanceIsCapturedRowByRow() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(
          """
          CREATE TABLE everything (id int, item text) PARTITION BY LIST (id);
          CREATE TABLE orders PARTITION OF everything FOR VALUES IN (1, 2, 3);
          CREATE TABLE rest PARTITION OF everything DEFAULT""");
      shop.declaring(CAPTURED).project.sync();
      logged(
          shop,
          "INSERT INTO everything VALUES (1, 'tea'), (4, 'jam'); INSERT INTO orders VALUES (2, 'rye')",
          "UPDATE everything SET id = 5 - id");
      shop.creating(
          "ALTER TABLE everything DETACH PARTITION orders; CREATE TABLE child (more int) INHERITS (orders)");
      assertThat(shop.refreshReadsAll()).isTrue();
      logged(
          shop, "INSERT INTO child VALUES (7, 'oat', 0)", "UPDATE orders SET item = item || '!'");
      compared(
          shop,
          "ALTER TABLE orders RENAME item TO thing; DELETE FROM orders WHERE id = 1; ALTER TABLE orders RENAME thing TO item",
          "ALTER TABLE orders ALTER id TYPE bigint; INSERT INTO orders VALUES (1e10, 'wide')");
      logged(shop, "DELETE FROM orders");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void aFailedRefreshConsumesNothing(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning("CREATE TABLE orders (id numeric, item text)");
      shop.rules(
          shop.source("orders(id: int, item: text)", "orders", CAPTURED)
              + "relation sold(item: text). sold(I) :- orders(_, I).\n"
              + "relation bad(id: int). bad(N) :- orders(N, _), N < 0. assert empty bad.");
      shop.project.sync();
      shop.sql("INSERT INTO orders VALUES (1, 'tea'), (2.5, 'jam')");
      assertThatThrownBy(shop::refresh).hasMessageContaining("2.5 in the column `id`");
      shop.sql("UPDATE orders SET id = -2 WHERE id = 2.5");
      assertThatThrownBy(shop::refresh).hasMessageContaining("bad(-2)");
      logged(shop, "UPDATE orders SET id = 2 WHERE id = -2");
    }
  }

  /** Each transaction replaces a row of the writer's own, so every version has as many rows. */
  private static void shuffle(Shop shop, int writer, AtomicBoolean done) {
    var random = new Random(writer);
    try (Connection connection = shop.cluster.connect(shop.database)) {
      while (!done.get()) {
        Shop.sql(
            connection,
            """
            BEGIN; INSERT INTO orders VALUES (%2$s, '%1$s'); SELECT pg_sleep(%3$s / 1000.0);
            DELETE FROM orders WHERE (tableoid, ctid) =
              (SELECT tableoid, ctid FROM orders WHERE item = '%1$s' ORDER BY md5(id || '%2$s') LIMIT 1);
            %4$s"""
                .formatted(
                    writer,
                    random.nextInt(200),
                    random.nextInt(20),
                    random.nextInt(4) == 0 ? "ROLLBACK" : "COMMIT"));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static void logged(Shop shop, String... writes) {
    for (String write : writes) {
      shop.sql(write);
      assertThat(shop.refreshReadsAll()).as("read all after " + write).isFalse();
    }
  }

  static void compared(Shop shop, String... writes) {
    for (String write : writes) {
      shop.sql(write);
      assertThat(shop.refreshReadsAll()).as("read all after " + write).isTrue();
    }
  }
}
