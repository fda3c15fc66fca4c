package dev.consort.project.tables;

import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static dev.consort.project.tables.Shop.REPLICATED;
import static dev.consort.project.tables.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Project;
import dev.consort.project.TableFollower;
import dev.consort.project.WriteOptions;
import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Captured tables are followed with no refresh. */
class TableFollowerTest {
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final List<String> activities = new CopyOnWriteArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void nothingFailedThatIsNoStall() {
    assertThat(failures).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "MEMORY,replication",
    "EMBEDDED,replication",
    "SAME_DATABASE,replication",
    "SAME_DATABASE,triggers"
  })
  void writesAndMigrationsArrive(Home home, String capture) throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(CaptureTest.PARTITIONED + "; ALTER TABLE orders ADD PRIMARY KEY (id)");
      shop.declaring("capture = \"" + capture + "\"").project.sync();
      try (var unused = follow(shop)) {
        arrive(
            shop,
            "INSERT INTO orders VALUES (1, 'tea'), (101, 'jam')",
            "UPDATE orders SET id = 199 - id",
            "DELETE FROM low");
        assertThat(activities).noneMatch(activity -> activity.startsWith("reading public."));

        arrive(
            shop,
            "ALTER TABLE orders DETACH PARTITION high",
            "INSERT INTO orders VALUES (2, 'rye')",
            "TRUNCATE low",
            "INSERT INTO low VALUES ('oat', 3)");
        assertThat(shop.status("orders").comparedInFull()).contains("truncated");
      }
    }
  }

  @Test
  void commandsAndEditsShareTheStream() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS + "; CREATE TABLE more (id int)").declaring().project.sync();
      try (var unused = follow(shop)) {
        shop.declaring(REPLICATED).project.sync();
        arrive(shop, "INSERT INTO orders VALUES (1, 'tea')");
        shop.sql("INSERT INTO orders VALUES (2, 'jam')");
        shop.project.plan(WriteOptions.DEFAULT);
        assertThat(shop.project.verifySources((relation, change) -> {})).isTrue();
        assertThat(shop.refreshReadsAll()).isFalse();
        assertThatThrownBy(() -> shop.project.uninstall(what -> {}))
            .hasMessageContaining("stop the server");

        shop.rules(
                Files.readString(folder.resolve("rules.dl"))
                    + shop.source("more(id: int)", "more", CAPTURED))
            .project
            .sync();
        arrive(shop, "INSERT INTO more VALUES (3); INSERT INTO orders VALUES (3, 'rye')");
        assertThat(shop.rows("more")).containsExactly("[3]");

        shop.declaring().project.sync();
        assertThat(shop.replicationObjects()).isEmpty();
      }
    }
  }

  @Test
  void anotherProcessCanRefreshWhileTheSlotIsTaken() throws Exception {
    try (var shop = Shop.logical(folder, Home.SAME_DATABASE)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();
      try (var unused = follow(shop);
          var other = Project.open(folder, shop.project.settings())) {
        arrive(shop, "INSERT INTO orders VALUES (1, 'tea')");
        other.refresh(
            WriteOptions.DEFAULT.reportingTo(
                activity -> {
                  if (activity.startsWith("reading public.")) {
                    shop.sql("INSERT INTO orders VALUES (2, 'after its snapshot')");
                  }
                }));
        arrive(shop, "UPDATE orders SET item = 'jam'");
        assertThat(shop.rows("orders")).hasSize(2);
        assertThat(activities).noneMatch(activity -> activity.startsWith("reading public."));
      }
    }
  }

  @Test
  void theSlotAdvancesWhileTheTablesAreIdle() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();
      try (var unused = follow(shop)) {
        arrive(shop, "INSERT INTO orders VALUES (1, 'tea')");
        long version = shop.project.version();
        shop.sql("CREATE TABLE other AS SELECT generate_series(1, 30000) AS n");
        String end = shop.sql("SELECT pg_current_wal_lsn()").get(0);
        Instant then = Instant.now();
        shop.sql("CHECKPOINT");

        eventually(
            () -> assertThat(shop.slot("confirmed_flush_lsn >= '" + end + "'")).isEqualTo("t"));
        eventually(() -> assertThat(shop.status("orders").lastRead()).isAfter(then));
        assertThat(shop.project.version()).isEqualTo(version);
      }
      assertThat(shop.refreshReadsAll()).isFalse();
    }
  }

  @Test
  void aTableThatLosesItsKeyUnguardedIsUnpublishedAndCatchesUpOnceItHasOne() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).project.sync();

      try (var unused = follow(shop)) {
        arrive(shop, "INSERT INTO orders VALUES (1, 'tea')");
        shop.sql("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
        eventually(
            () ->
                assertThat(shop.project.status().stalled())
                    .singleElement()
                    .asString()
                    .contains("no replica identity"));
        shop.sql("UPDATE orders SET item = 'jam'");

        arrive(shop, "ALTER TABLE orders ADD PRIMARY KEY (id)");
        assertThat(shop.project.status().stalled()).isEmpty();
      }
    }
  }

  @Test
  void changesThatAnAssertionHoldsBackArriveWithTheirCure() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED);
      shop.rules(
          Files.readString(folder.resolve("rules.dl"))
              + "relation bad(id: int). bad(N) :- orders(N, _), N < 0. assert empty bad.");
      shop.project.sync();
      try (var unused = follow(shop)) {
        arrive(shop, "INSERT INTO orders VALUES (1, 'tea')");
        shop.sql("INSERT INTO orders VALUES (-2, 'jam'), (3, 'rye')");
        eventually(
            () ->
                assertThat(shop.project.status().stalled())
                    .singleElement()
                    .asString()
                    .contains("bad(-2)"));
        assertThat(shop.rows("orders")).hasSize(1);

        arrive(shop, "UPDATE orders SET id = 2 WHERE id = -2", "DELETE FROM orders WHERE id = 1");
        assertThat(activities).noneMatch(activity -> activity.startsWith("reading public."));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"MEMORY,replication", "SAME_DATABASE,triggers"})
  void aSourceThatListsNoColumnsTakesWiderOnesAndNoOthers(Home home, String capture)
      throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(
          "CREATE TYPE stage AS ENUM ('new'); CREATE TABLE orders (id int PRIMARY KEY, item varchar(3), stage stage)");
      shop.owning("CREATE TABLE other (id int PRIMARY KEY, unread varchar(1))");
      String option = "capture = \"" + capture + "\"";
      String rules =
          shop.source("orders", "orders", option) + shop.source("other", "other", option);
      Files.writeString(folder.resolve("views.sql"), "CREATE VIEW listed AS SELECT * FROM orders;");
      shop.rules(rules).project.sync();
      try (var unused = follow(shop)) {
        shop.sql("ALTER TYPE stage ADD VALUE 'paid' BEFORE 'new'");
        shop.sql(
            "ALTER TABLE orders ALTER id TYPE bigint, ALTER item TYPE varchar(9), ADD secret text");
        shop.sql("INSERT INTO orders VALUES (5000000000, 'marmalade', 'paid', 'hidden')");
        eventually(
            () -> assertThat(shop.rows("listed")).containsExactly("[5000000000, marmalade, paid]"));

        shop.sql(
            "ALTER TABLE other ALTER unread TYPE varchar(5); INSERT INTO other VALUES (1, 'long')");
        eventually(() -> assertThat(shop.rows("other")).containsExactly("[1, null]"));
        shop.project.following().catchUp(WriteOptions.DEFAULT);
        assertThat(shop.rows("other")).containsExactly("[1, long]");
        assertThat(shop.status("other").notes()).noneMatch(note -> note.contains("do not fit"));

        shop.rules(rules + "relation unsynced(id: int).");
        shop.sql("ALTER TYPE stage ADD VALUE 'sent'");
        shop.sql("UPDATE orders SET stage = 'sent'");
        eventually(() -> assertThat(shop.project.status().stalled()).isNotEmpty());
        shop.project.following().catchUp(WriteOptions.DEFAULT);
        assertThat(shop.project.status().stalled()).isNotEmpty();

        shop.rules(rules);
        eventually(
            () -> assertThat(shop.rows("listed")).containsExactly("[5000000000, marmalade, sent]"));
        assertThat(shop.project.status().stalled()).isEmpty();
      }
    }
  }

  private TableFollower follow(Shop shop) {
    return shop.project
        .following()
        .tables(WriteOptions.of(Strategy.INCREMENTAL).reportingTo(activities::add), failures::add);
  }

  private static void arrive(Shop shop, String... writes) {
    for (String write : writes) {
      shop.sql(write);
      eventually(shop::assertCurrent);
    }
  }
}
