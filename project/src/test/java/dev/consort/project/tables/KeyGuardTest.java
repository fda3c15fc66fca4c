package dev.consort.project.tables;

import static dev.consort.project.tables.CaptureTest.compared;
import static dev.consort.project.tables.CaptureTest.logged;
import static dev.consort.project.tables.Shop.ORDERS;
import static dev.consort.project.tables.Shop.REPLICATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.tables.Shop.Home;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No migration makes the application's updates fail, though no Consort is running. */
class KeyGuardTest {
  private static final String TRIGGERS = "SELECT evtname FROM pg_event_trigger";

  private static final String TREE =
      """
      CREATE TABLE tree (id int PRIMARY KEY, n int) PARTITION BY LIST (id);
      CREATE TABLE leaf PARTITION OF tree FOR VALUES IN (1)""";

  @TempDir Path folder;

  @Test
  void everyWayToLoseAReplicaIdentityLeavesTheTableWritable() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(
          """
          CREATE DOMAIN code AS int; CREATE TABLE "odd, ONLY name" (id code PRIMARY KEY, n int);
          CREATE TABLE plain (id int PRIMARY KEY, n int);
          CREATE TABLE indexed (id int NOT NULL, n int); CREATE UNIQUE INDEX its ON indexed (id);
          ALTER TABLE indexed REPLICA IDENTITY USING INDEX its;
          CREATE TABLE tree (id int PRIMARY KEY, n int) PARTITION BY LIST (id);
          CREATE TABLE leaf PARTITION OF tree DEFAULT;
          CREATE TABLE loose (id int PRIMARY KEY, n int); ALTER TABLE loose REPLICA IDENTITY NOTHING""");
      String odd = "\"odd, ONLY name\"";
      List<String> tables = List.of(odd, "plain", "indexed", "tree");
      var rules = new StringBuilder();
      for (String table : tables) {
        String declaration = "s" + tables.indexOf(table) + "(n: int)";
        rules.append(shop.source(declaration, table.replace("\"", "\\\""), REPLICATED));
      }
      guard(shop.rules(rules.toString())).project.sync();
      shop.sql("CREATE PUBLICATION consort_0123456789ab FOR TABLE plain, indexed");

      List<List<String>> migrations =
          List.of(
              List.of("plain", "ALTER TABLE plain DROP CONSTRAINT plain_pkey"),
              List.of("plain", "ALTER TABLE plain DROP COLUMN id"),
              List.of("plain", "ALTER TABLE plain REPLICA IDENTITY NOTHING"),
              List.of(
                  "plain",
                  "ALTER TABLE plain DROP CONSTRAINT plain_pkey, ADD PRIMARY KEY (id) DEFERRABLE"),
              List.of("indexed", "DROP INDEX its"),
              List.of(odd, "DROP DOMAIN code CASCADE"),
              List.of("tree", "ALTER TABLE tree DROP CONSTRAINT tree_pkey"),
              List.of("tree", "ALTER TABLE leaf REPLICA IDENTITY NOTHING"),
              List.of("tree", "ALTER TABLE tree ATTACH PARTITION loose FOR VALUES IN (1)"));
      for (String mode : List.of("origin", "replica")) {
        for (List<String> migration : migrations) {
          shop.sql("BEGIN; SET LOCAL session_replication_role = " + mode);
          shop.creating(migration.get(1));
          shop.creating("UPDATE %s SET n = 1; DELETE FROM %1$s".formatted(migration.get(0)));
          assertThat(shop.sql("SELECT DISTINCT prrelid::regclass FROM pg_publication_rel"))
              .as(migration.get(1))
              .hasSize(tables.size() - 1)
              .doesNotContain(migration.get(0));
          shop.sql("ROLLBACK");
        }
      }
    }
  }

  @Test
  void aTableIsFollowedAgainOnceItHasAKeyAndOthersPublicationsAreLeftAlone() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      guard(shop.owning(ORDERS).declaring(REPLICATED)).project.sync();
      assertThat(shop.status("orders").notes()).isEmpty();
      logged(shop, "ALTER TABLE orders ADD note text; INSERT INTO orders VALUES (1, 'tea')");

      shop.sql("CREATE PUBLICATION consort_like FOR TABLE orders WITH (publish = 'insert')");
      shop.creating("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
      shop.creating("UPDATE orders SET item = 'jam'");
      assertThat(shop.sql("SELECT pubname FROM pg_publication_tables"))
          .containsExactly("consort_like");
      assertThatThrownBy(shop::refresh).hasMessageContaining("no replica identity");
      compared(shop, "ALTER TABLE orders ADD PRIMARY KEY (id)");
      logged(shop, "UPDATE orders SET item = 'rye'");
    }
  }

  @Test
  void aRoleIsGivenTheStatementAndASuperuserInstallsAndRemovesItItself() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED);
      shop.project.sync();
      assertThat(shop.status("orders").notes()).singleElement().asString().contains("CREATE EVENT");
      logged(shop, "INSERT INTO orders VALUES (1, 'tea')");
      assertThat(shop.status("orders").notes()).isEmpty();

      guard(shop).sql("ALTER EVENT TRIGGER consort_key_guard_drop DISABLE");
      guard(shop).sql("DROP SCHEMA consort_key_guard CASCADE");
      shop.sql("ALTER ROLE " + shop.role + " SUPERUSER");
      logged(shop, "INSERT INTO orders VALUES (2, 'jam')");
      assertThat(shop.sql(TRIGGERS)).hasSize(2);

      shop.sql("CREATE PUBLICATION consort_0123456789ab");
      shop.project.uninstall(what -> {});
      assertThat(shop.sql(TRIGGERS)).as("while another project needs them").hasSize(2);
      shop.sql("DROP PUBLICATION consort_0123456789ab");
      shop.project.sync();
      List<String> removed = new ArrayList<>();
      shop.project.uninstall(removed::add);
      assertThat(removed).anyMatch(line -> line.contains("consort_key_guard"));
      assertThat(shop.sql(TRIGGERS)).isEmpty();
      assertThat(shop.sql("SELECT 1 FROM pg_namespace WHERE nspname ~ 'guard'")).isEmpty();
    }
  }

  @Test
  void aGuardThatCannotDoItsWorkFailsNoMigration() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      guard(shop.owning(ORDERS).declaring(REPLICATED)).project.sync();
      shop.sql("ALTER FUNCTION consort_key_guard.unpublish OWNER TO " + shop.owner);

      shop.creating("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
      assertThat(shop.published()).containsExactly("orders");
      assertThatThrownBy(shop::refresh).hasMessageContaining("no replica identity");
      assertThat(shop.published()).isEmpty();
    }
  }

  @Test
  void aPartitionThatIsMadeAfterTheKeyHasGoneIsWritable() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(TREE);
      guard(shop.rules(shop.source("s(n: int)", "tree", REPLICATED))).project.sync();
      shop.creating("ALTER TABLE leaf REPLICA IDENTITY FULL");
      shop.creating("ALTER TABLE tree DROP CONSTRAINT tree_pkey");
      shop.creating("CREATE TABLE later PARTITION OF tree FOR VALUES IN (2)");
      shop.creating("INSERT INTO tree VALUES (1, 0), (2, 0); UPDATE tree SET n = id");

      shop.creating("ALTER TABLE later REPLICA IDENTITY FULL");
      shop.refresh();
      assertThat(shop.published()).containsExactlyInAnyOrder("leaf", "later");
      assertThat(shop.rows("s")).containsExactly("[1]", "[2]");
    }
  }

  @Test
  void itStopsWaitingForALockBeforeTheMigrationTimesOut() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(TREE);
      guard(shop.rules(shop.source("s(n: int)", "tree", REPLICATED))).project.sync();
      Shop.sql(shop.connect(), "BEGIN; LOCK TABLE ONLY tree IN SHARE UPDATE EXCLUSIVE MODE");
      shop.sql("SET statement_timeout = '1400ms'");
      shop.creating("ALTER TABLE leaf REPLICA IDENTITY NOTHING");
      assertThat(shop.sql("SELECT relreplident FROM pg_class WHERE relname = 'leaf'"))
          .containsExactly("n");
      assertThat(shop.sql("SHOW lock_timeout")).containsExactly("0");
      shop.sql("RESET statement_timeout");
    }
  }

  @Test
  void uninstallRemovesItThoughThePublicationHasGone() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).sql("ALTER ROLE " + shop.role + " SUPERUSER");
      shop.project.sync();
      shop.sql("DROP PUBLICATION " + shop.sql("SELECT pubname FROM pg_publication").get(0));
      shop.project.uninstall(what -> {});
      assertThat(shop.sql(TRIGGERS)).isEmpty();
    }
  }

  @Test
  void anothersTableInItsSchemaIsKeptAndStopsNothing() throws Exception {
    try (var shop = Shop.logical(folder, Home.MEMORY)) {
      shop.owning(ORDERS).declaring(REPLICATED).sql("ALTER ROLE " + shop.role + " SUPERUSER");
      shop.project.sync();
      shop.sql("CREATE TABLE consort_key_guard.notes AS SELECT 'kept'");
      shop.project.uninstall(what -> {});
      assertThat(shop.sql(TRIGGERS)).isEmpty();

      shop.project.sync();
      logged(shop, "INSERT INTO orders VALUES (1, 'tea')");
      assertThat(shop.sql("TABLE consort_key_guard.notes")).containsExactly("kept");
    }
  }

  /** Runs the script that {@code check} gives. */
  private static Shop guard(Shop shop) {
    List<String> notes = new ArrayList<>();
    shop.project.check(notes::add);
    assertThat(notes).hasSize(1);
    shop.sql(notes.get(0).substring(notes.get(0).indexOf("run: ") + "run: ".length()));
    return shop;
  }
}
