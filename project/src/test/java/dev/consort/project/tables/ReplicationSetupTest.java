package dev.consort.project.tables;

import static dev.consort.project.tables.CaptureTest.compared;
import static dev.consort.project.tables.CaptureTest.logged;
import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static dev.consort.project.tables.Shop.REPLICATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What replication needs of a server, what it puts there, and how that is removed. */
class ReplicationSetupTest {
  @TempDir Path folder;

  @Test
  void aServerAndARoleThatLackEverythingAreToldAllAtOnce() throws Exception {
    try (var shop = new Shop(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED);
      assertThatThrownBy(shop.project::check).hasMessageContaining("wal_level");
      assertThatThrownBy(shop.project::sync)
          .hasMessageContainingAll(
              "rules.dl:1",
              "ALTER SYSTEM SET wal_level = logical",
              "ALTER ROLE " + shop.role + " REPLICATION",
              "ALTER SYSTEM SET max_slot_wal_keep_size = '10GB'");
      assertThat(shop.replicationObjects()).isEmpty();
    }
  }

  @Test
  void noSlotIsMadeThatCouldFillTheDiskAndOneThatTheServerGaveUpIsReplaced() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED);
      try {
        limitSlots(shop, "-1");
        assertThatThrownBy(shop.project::sync).hasMessageContaining("no slot is made while");
        assertThat(shop.replicationObjects()).isEmpty();

        limitSlots(shop, "1MB");
        shop.project.sync();
        shop.sql("INSERT INTO orders VALUES (1, 'tea'); SELECT pg_switch_wal()");
        assertThat(shop.status("orders").heldWalBytes()).isPositive();
        shop.sql("INSERT INTO orders VALUES (2, 'jam'); SELECT pg_switch_wal()");
        shop.sql("CHECKPOINT");
        assertThat(shop.slot("wal_status")).isEqualTo("lost");
      } finally {
        limitSlots(shop, "10GB");
      }
      compared(shop, "INSERT INTO orders VALUES (3, 'rye')");
      logged(shop, "DELETE FROM orders WHERE id = 1");
    }
  }

  @Test
  void anAdministratorsSlotAndPublicationAreUsedAndLeftAlone() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.creating(ORDERS + "; GRANT SELECT ON orders TO " + shop.role);
      shop.declaring(REPLICATED, "slot = \"given\"", "publication = \"Shop's \\\"own\\\"\"");
      // The slot is made first, and so holds a change from before there was a publication.
      List<String> statements = statementsAskedFor(shop);
      shop.sql(statements.get(1));
      shop.sql("INSERT INTO orders VALUES (1, 'tea')");
      shop.sql(statements.get(0));
      shop.project.sync();
      logged(shop, "UPDATE orders SET item = 'jam'");

      String altering = "ALTER PUBLICATION \"Shop's \"\"own\"\"\" ";
      shop.sql(altering + "SET (publish = 'insert'); DELETE FROM orders");
      shop.sql(statementsAskedFor(shop).get(0));
      assertThat(shop.refreshReadsAll()).isTrue();
      if (!shop.sql("SHOW server_version").get(0).startsWith("14")) {
        shop.sql(altering + "SET TABLE orders WHERE (id > 5)");
        assertThatThrownBy(shop::refresh)
            .hasMessageContaining("leaves out some rows of public.orders");
        shop.sql(altering + "SET TABLE orders (id)");
        assertThatThrownBy(shop::refresh).hasMessageContaining("leaves out the column `item`");
      }

      shop.declaring().project.sync();
      assertThat(shop.replicationObjects())
          .containsExactly("publication Shop's \"own\"", "slot given");
    }
  }

  @Test
  void aRoleThatDoesNotOwnTheTableIsGivenTheStatementForItsOwner() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.creating(ORDERS + "; GRANT SELECT ON orders TO " + shop.role).declaring(REPLICATED);
      statementsAskedFor(shop).forEach(shop::sql);
      shop.project.sync();
      logged(shop, "INSERT INTO orders VALUES (1, 'tea')");
    }
  }

  @Test
  void whatCannotBeFollowedIsRefusedAndNeverPublished() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(
          """
          CREATE TABLE keyless (id int); CREATE TABLE late (id int PRIMARY KEY DEFERRABLE);
          CREATE UNLOGGED TABLE brief (id int PRIMARY KEY); CREATE VIEW seen AS TABLE keyless;
          CREATE TABLE odd (id int PRIMARY KEY, doc xml, twice int GENERATED ALWAYS AS (2 * id) STORED)""");
      refused(
          shop,
          "s(id: int)",
          "keyless",
          "no replica identity",
          "ALTER TABLE public.keyless REPLICA IDENTITY FULL");
      refused(shop, "s(id: int)", "late", "no replica identity", "not deferrable");
      refused(shop, "s(id: int)", "brief", "not logged");
      refused(shop, "s(id: int)", "seen", "public.seen, which is a view");
      refused(shop, "s(doc: text)", "odd", "the column `doc` of public.odd");
      if (Integer.parseInt(shop.sql("SHOW server_version_num").get(0)) < 180_000) {
        refused(shop, "s(twice: int)", "odd", "the column `twice`", "only from PostgreSQL 18");
      } else {
        shop.rules(shop.source("s(twice: int)", "odd", REPLICATED)).project.sync();
        shop.sql("INSERT INTO odd VALUES (2); UPDATE odd SET id = 3");
        shop.refresh();
        assertThat(shop.rows("s")).containsExactly("[6]");
        assertThat(shop.status("s").comparedInFull()).isEmpty();
      }

      shop.rules(
          shop.source("a(id: int)", "odd", "slot = \"a\"")
              + shop.source("b(id: int)", "odd", REPLICATED, "slot = \"B\""));
      assertThatThrownBy(shop.project::check)
          .hasMessageContainingAll("is only for", "lower-case letters");
      shop.rules(
          shop.source("a(id: int)", "odd", REPLICATED, "slot = \"a\"")
              + shop.source("b(id: int)", "odd", REPLICATED, "slot = \"b\""));
      assertThatThrownBy(shop.project::sync).hasMessageContaining("share one slot");
    }
  }

  @Test
  void aLaterPartitionWithoutAReplicaIdentityCanStillBeUpdated() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(
          CaptureTest.PARTITIONED
              + "; ALTER TABLE low ADD PRIMARY KEY (id); ALTER TABLE high0 REPLICA IDENTITY FULL");
      shop.declaring(REPLICATED).project.sync();
      shop.creating("CREATE TABLE more PARTITION OF orders DEFAULT");

      shop.sql(
          "INSERT INTO orders VALUES (1, 'a'), (101, 'b'), (300, 'c'); UPDATE orders SET item = 'tea'");
      assertThatThrownBy(shop::refresh)
          .hasMessageContaining("public.more, which has no replica identity");
      compared(shop, "ALTER TABLE more REPLICA IDENTITY FULL");
      logged(shop, "UPDATE orders SET id = 301 - id");
    }
  }

  @Test
  void removingASourceRemovesItsPartAndAFailedSyncLeavesNothing() throws Exception {
    try (var shop = Shop.logical(folder, Home.SAME_DATABASE)) {
      shop.owning(ORDERS + "; CREATE TABLE more (id int PRIMARY KEY); INSERT INTO more VALUES (1)");
      String orders = shop.source("orders(id: int, item: text)", "orders", REPLICATED);
      String more = shop.source("more(id: int)", "more", REPLICATED);
      String failing = "relation bad(id: int). bad(N) :- more(N). assert empty bad.";

      assertThatThrownBy(shop.rules(more + failing).project::sync).hasMessageContaining("bad(1)");
      assertThat(shop.replicationObjects()).isEmpty();
      shop.rules(orders).project.sync();
      assertThatThrownBy(shop.rules(orders + more + failing).project::sync)
          .hasMessageContaining("bad(1)");
      assertThat(shop.published()).containsExactly("orders");

      shop.rules(orders + more).project.sync();
      assertThat(shop.status("orders").comparedInFull()).isEmpty();
      shop.rules(more).project.sync();
      assertThat(shop.published()).containsExactly("more");
      shop.rules(shop.source("more(id: int)", "more", CAPTURED)).project.sync();
      assertThat(shop.replicationObjects()).isEmpty();
      assertThat(shop.rows("more")).containsExactly("[1]");
    }
  }

  @Test
  void uninstallingRemovesEverythingEvenIfTheProjectsDatabaseIsGone() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).sql("DROP SCHEMA consort");
      shop.rules(
          shop.source("a(id: int)", "orders", REPLICATED)
              + shop.source("b(id: int)", "orders", CAPTURED));
      for (boolean forgets : List.of(false, true)) {
        shop.sql("INSERT INTO orders SELECT count(*) FROM orders");
        shop.project.sync();
        assertThat(shop.rows("a")).isEqualTo(shop.rows("b")).hasSize(forgets ? 2 : 1);
        if (forgets) {
          shop.project.close();
          Files.move(folder.resolve(".consort"), folder.resolve(".gone"));
          shop.reopen();
        }

        List<String> removed = new ArrayList<>();
        shop.project.uninstall(removed::add);
        assertThat(removed).hasSize(4).noneMatch(line -> line.contains("s3cret"));
        assertThat(shop.replicationObjects()).isEmpty();
        assertThat(shop.installed()).isEmpty();
        assertThat(shop.sql("SELECT 1 FROM pg_namespace WHERE nspname = 'consort'")).isEmpty();
      }
    }
  }

  private static List<String> statementsAskedFor(Shop shop) {
    return catchThrowableOfType(ConsortException.class, shop.project::sync).problems().stream()
        .map(
            problem -> problem.help().substring(problem.help().indexOf("run: ") + "run: ".length()))
        .toList();
  }

  private static void limitSlots(Shop shop, String size) {
    shop.sql("ALTER SYSTEM SET max_slot_wal_keep_size = '" + size + "'");
    shop.sql("SELECT pg_reload_conf()");
    Shop.eventually(
        () -> assertThat(shop.sql("SHOW max_slot_wal_keep_size")).containsExactly(size));
  }

  private static void refused(Shop shop, String declaration, String table, String... phrases)
      throws Exception {
    shop.rules(shop.source(declaration, table, REPLICATED));
    assertThatThrownBy(shop.project::sync)
        .hasMessageContaining("rules.dl:1")
        .hasMessageContainingAll(phrases);
    assertThat(shop.replicationObjects()).isEmpty();
  }
}
