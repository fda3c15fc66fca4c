package dev.consort.project.tables;

import static dev.consort.project.tables.CaptureTest.compared;
import static dev.consort.project.tables.CaptureTest.logged;
import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The life of a capture: installed, damaged, restored and removed, with the application writing.
 */
class TriggersTest {
  private static final String WRITE =
      "INSERT INTO orders (id) SELECT max(id) + 1 FROM orders; UPDATE orders SET id = id + 1000;"
          + " DELETE FROM orders WHERE id = (SELECT min(id) FROM orders)";
  private static final String SEEDED = ORDERS + "; INSERT INTO orders VALUES (1, '1'), (2, '2')";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void onlyASyncThatSucceedsLeavesTriggers(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(SEEDED).declaring(CAPTURED);
      shop.project.check();
      shop.project.plan(WriteOptions.DEFAULT);
      shop.project.rehearse(WriteOptions.DEFAULT, statement -> {}, (plan, snapshot) -> {});
      assertThat(shop.installed()).isEmpty();
      shop.rules(shop.source("orders(id: int)", "orders", CAPTURED) + "assert empty orders.");
      assertThatThrownBy(shop.project::sync).hasMessageContaining("orders(1)");
      assertThat(shop.installed()).isEmpty();

      shop.declaring(CAPTURED).project.sync();
      assertThat(shop.installed()).hasSize(6).allMatch(name -> name.startsWith("consort$orders$"));
      assertThat(
              shop.sql(
                  "SELECT prosecdef || proconfig[1] FROM pg_proc WHERE proname LIKE 'consort$%'"))
          .containsExactly("truesearch_path=pg_catalog, pg_temp");
      shop.sql(WRITE);
      shop.project.plan(WriteOptions.DEFAULT);
      shop.project.rehearse(WriteOptions.DEFAULT, statement -> {}, (plan, snapshot) -> {});
      assertThat(shop.refreshReadsAll()).isFalse();

      shop.declaring().project.sync();
      assertThat(shop.installed()).isEmpty();
      shop.sql(WRITE);
      shop.declaring(CAPTURED).project.sync();
      shop.assertCurrent();
      shop.rules("source other(id: int).").project.sync();
      assertThat(shop.installed()).isEmpty();
    }
  }

  /** Each is damage, a write by a role with no rights on the log, and what hides the damage. */
  @Test
  void damageNeverStopsTheApplicationAndIsNoticed() throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      String log = shop.log();
      String name = log.substring("consort.".length());
      String trigger = name.replaceFirst("\"$", "\\$update\"");
      Connection application = shop.connect();
      Shop.sql(application, "SET ROLE " + shop.owner);
      for (String damage :
          List.of(
              "ALTER TABLE orders DISABLE TRIGGER USER|ALTER TABLE orders ENABLE TRIGGER USER",
              "ALTER TABLE orders DISABLE TRIGGER USER|",
              "DROP TRIGGER " + trigger + " ON orders|",
              "ALTER TRIGGER " + trigger + " ON orders RENAME TO mine|",
              "CREATE OR REPLACE TRIGGER %s AFTER UPDATE ON orders EXECUTE FUNCTION %s()|"
                  .formatted(trigger, log),
              "CREATE OR REPLACE FUNCTION "
                  + log
                  + "() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'|",
              "ALTER TABLE orders RENAME item TO thing|ALTER TABLE orders RENAME thing TO item",
              "ALTER TABLE orders DROP item|ALTER TABLE orders ADD item text",
              "ALTER TABLE orders ADD more int DEFAULT 1|",
              "ALTER TABLE orders ALTER id TYPE bigint USING id + 1e10|",
              "ALTER TABLE orders ALTER item TYPE int USING 7|ALTER TABLE orders ALTER item TYPE text",
              "ALTER TABLE orders RENAME TO former; SET ROLE %s; CREATE TABLE orders AS TABLE former; RESET ROLE|"
                  .formatted(shop.owner),
              "DROP TABLE " + log + "|",
              "DELETE FROM " + log + "|",
              "ALTER TABLE " + log + " DROP c1|",
              "ALTER TABLE " + log + " RENAME TO moved|ALTER TABLE consort.moved RENAME TO " + name,
              "REVOKE INSERT ON " + log + " FROM " + shop.role + "|",
              "ALTER SCHEMA consort RENAME TO moved|ALTER SCHEMA moved RENAME TO consort",
              "ALTER SCHEMA consort OWNER TO postgres|ALTER SCHEMA consort OWNER TO " + shop.role,
              "DROP SCHEMA consort CASCADE|")) {
        String[] steps = damage.split("\\|", -1);
        shop.sql(steps[0]);
        Shop.sql(application, WRITE);
        shop.sql(
            "SET session_replication_role = replica; "
                + WRITE
                + "; RESET session_replication_role");
        shop.sql(steps[1]);
        assertThat(shop.refreshReadsAll()).as(damage).isTrue();
        Shop.sql(application, WRITE);
        assertThat(shop.refreshReadsAll()).as("after " + damage).isFalse();
      }
      shop.sql("DROP TABLE orders");
      assertThatThrownBy(shop::refresh).hasMessageContaining("the database has no table orders");
      assertThat(shop.rows("orders")).hasSize(2);
    }
  }

  @Test
  void aRoleThatDoesNotOwnTheTableComparesUntilTheOwnerEnablesTheRowTrigger() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.creating(SEEDED + "; GRANT SELECT, TRIGGER ON orders TO " + shop.role);
      shop.declaring(CAPTURED).project.sync();
      String asReplica =
          "SET session_replication_role = replica; " + WRITE + "; RESET session_replication_role";
      compared(shop, asReplica);
      shop.sql(WRITE);
      String plan = shop.project.plan(WriteOptions.DEFAULT).toString();
      compared(shop, plan.replaceFirst("(?s).*its owner runs: (ALTER TABLE .*?\\$row\").*", "$1"));
      logged(shop, WRITE, asReplica);
      compared(shop, "ALTER TABLE orders ALTER id TYPE bigint");
      logged(shop, asReplica);
      shop.rules("source other(id: int).").project.sync();
      assertThat(shop.installed()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void noOtherRoleCanReadOrWriteTheLog(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.sql("ALTER DEFAULT PRIVILEGES FOR ROLE " + shop.role + " GRANT ALL ON TABLES TO PUBLIC");
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      String mayUse =
          "SELECT has_table_privilege('public', '" + shop.log() + "', 'SELECT, INSERT')";
      assertThat(shop.sql(mayUse)).containsExactly("f");
      logged(shop, WRITE);
      compared(shop, "GRANT SELECT ON ALL TABLES IN SCHEMA consort TO PUBLIC");
      assertThat(shop.sql(mayUse)).containsExactly("f");
    }
  }

  @Test
  void aDumpWithoutConsortRestoresAlone() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      String copy = shop.cluster.createDatabase();
      String file = shop.database + ".dump";
      shop.cluster.run(
          "pg_dump", "-N", "consort", "-Fc", "-f", file, shop.cluster.url(shop.database));
      List<String> wanted =
          shop.cluster
              .run("pg_restore", "-l", file)
              .lines()
              .filter(line -> !line.contains(" consort$"))
              .toList();
      Path list = Files.write(shop.cluster.folder().resolve(copy + ".list"), wanted);
      shop.cluster.run(
          "pg_restore",
          "--exit-on-error",
          "-L",
          list.toString(),
          "-d",
          shop.cluster.url(copy),
          file);
      try (Connection restored = shop.cluster.connect(copy)) {
        Shop.sql(restored, WRITE);
        assertThat(Shop.sql(restored, "TABLE orders")).hasSize(2);
      }
    }
  }

  @Test
  void aDumpIsRestoredWithItsUnconsumedChanges() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      shop.sql(WRITE);
      String url = "--dbname=" + shop.cluster.url(shop.database);
      String file = shop.database + ".dump";
      shop.cluster.run("pg_dump", url, "--format=custom", "--file=" + file);
      shop.sql("DROP SCHEMA consort CASCADE; DROP TABLE orders");
      shop.cluster.run("pg_restore", url, "--exit-on-error", file);
      shop.reopen();
      compared(shop, WRITE);
      logged(shop, WRITE);
      assertThat(shop.installed()).hasSize(6);
    }
  }

  /** The same happens after a crash between the commits of the two databases. */
  @Test
  void aProjectRestoredFromABackupDoesNotTrustTheLog(@TempDir Path backup) throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      shop.project.close();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.skip(1).toList()) {
          Files.copy(file, backup.resolve(folder.relativize(file)));
        }
      }
      shop.reopen();
      logged(shop, WRITE);
      shop.project.close();
      shop.project = Project.open(backup, Settings.DEFAULT);
      compared(shop, WRITE);
      logged(shop, WRITE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void aDecisionOnTheSourceKeepsItsPlaceInTheLog(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      List<String> installed = shop.installed();
      shop.sql(WRITE);
      shop.project.decide(Decision.reject("orders(-1, _)"));
      logged(shop, "");
      shop.sql("INSERT INTO orders VALUES (-1, 'rejected')");
      shop.project.sync();
      assertThat(shop.rows("orders")).hasSize(2);
      shop.project.decide(Decision.forget("orders(-1, _)"));
      logged(shop, WRITE);
      assertThat(shop.installed()).isEqualTo(installed);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void editsOfTheDeclarationLoseNoChange(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(SEEDED + "; CREATE TABLE others AS SELECT 9 AS id, text 'x' AS item");
      for (String declaration :
          List.of(
              shop.source("sales(id: int, item: text)", "orders", CAPTURED),
              shop.source("orders(id: float)", "orders", CAPTURED),
              shop.source("orders(id: int, item: text at \"id\")", "orders", CAPTURED),
              shop.source("orders(id: int, item: text)", "others", CAPTURED))) {
        shop.rules(declaration).project.sync();
        shop.sql(WRITE);
        shop.declaring(CAPTURED).project.plan(WriteOptions.DEFAULT);
        shop.project.sync();
        shop.assertCurrent();
        logged(shop, WRITE);
        assertThat(shop.installed()).hasSize(6).allMatch(name -> name.contains("$orders$"));
      }
    }
  }

  @Test
  void twoProjectsCaptureOneTableApart(@TempDir Path other) throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      Files.copy(folder.resolve("rules.dl"), other.resolve("rules.dl"));
      try (Project second = Project.open(other, Settings.DEFAULT)) {
        second.sync();
        shop.sql(WRITE);
        second.sync();
        assertThat(shop.refreshReadsAll()).isFalse();
        Files.writeString(other.resolve("rules.dl"), "source other(id: int).");
        second.sync();
      }
      logged(shop, WRITE);
    }
  }

  @Test
  void triggersThatCannotBeReachedAreLeftOnlyWhenTheUserSaysSo() throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.owning(SEEDED).declaring(CAPTURED).project.sync();
      shop.rules("source other(id: int).").reopen();
      assertThatThrownBy(shop.project::sync).hasMessageContainingAll("PGPASSWORD", "--drop orders");
      shop.assertCurrent();
      shop.project.sync(WriteOptions.DEFAULT.dropping(List.of("orders")));
      assertThat(shop.project.sync().version()).isEqualTo(2);
      assertThat(shop.installed()).hasSize(6);
    }
  }
}
