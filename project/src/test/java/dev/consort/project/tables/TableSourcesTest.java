package dev.consort.project.tables;

import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Snapshot;
import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableSourcesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void selectAloneFollowsATableAndInstallsNothing(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.creating("CREATE TABLE orders (id int, secret text, item text)").declaring();
      shop.sql("GRANT SELECT (id, item) ON orders TO " + shop.role);
      shop.sql(
          "INSERT INTO orders SELECT n % 500, '', 'item' || n % 5 FROM generate_series(1, 3000) n");
      shop.project.check();
      shop.project.sync();
      shop.assertCurrent();

      shop.sql("UPDATE orders SET item = NULL WHERE ctid = (SELECT min(ctid) FROM orders)");
      assertThat(shop.refresh().version()).isEqualTo(2);
      shop.assertCurrent();
      assertThat(shop.project.sync().version()).isEqualTo(2);
      List<String> diff = new ArrayList<>();
      try (Snapshot snapshot = shop.project.snapshot()) {
        snapshot.diff((relation, change) -> diff.add(change.weight() + change.relation()));
      }
      assertThat(diff).containsExactlyInAnyOrder("-1orders", "1orders", "1sold");

      shop.sql("TRUNCATE orders");
      assertThat(shop.refreshReadsAll()).isTrue();
      assertThat(shop.installed()).isEmpty();
    }
  }

  @Test
  void sqlReadsASourceByItsTablesName() throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.sql("CREATE SCHEMA sales AUTHORIZATION " + shop.owner);
      shop.owning("CREATE TABLE sales.orders AS SELECT 1 AS id; CREATE TABLE orders (id int)");
      String view = "create view v as select sales.orders.id from sales.orders";
      Files.writeString(folder.resolve("v.sql"), view);
      shop.rules(shop.source("sold(id: int)", "sales.orders")).project.sync();
      assertThat(shop.rows("v")).containsExactly("[1]");
      try (var answer = shop.project.query("select id + 1 from sales.orders")) {
        assertThat(answer.rows()).hasToString("[[2]]");
      }

      shop.rules(shop.source("sold(id: int)", "orders"));
      assertThatThrownBy(shop.project::sync)
          .hasMessageContaining("unknown relation `sales.orders`");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void valuesAreTheSameFromTheTableAndFromTheLog(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(
          """
          CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN cents AS numeric(9,2);
          CREATE TYPE visit AS (at timestamptz, share float8);
          CREATE TABLE "Odd 'name'?" (key uuid, doc jsonb, raw json, "Seen At" timestamptz, day date,
            price cents, "we""ird\\%s@" float8, whole numeric, ok bool, mood mood, visit visit,
            code char(4), tags int[], span interval)""");
      String columns =
          """
          (key: text, doc: text, raw: text, seen_at: timestamp, day: date, price: decimal(12,3),
           zero: float at "we\\"ird\\\\%s@", whole: int, ok: bool, mood: text, visit: text,
           code: text, tags: text, span: text)""";
      String table = "public.\\\"Odd 'name'?\\\"";
      shop.rules(
          shop.source("compared" + columns, table)
              + shop.source("logged" + columns, table, CAPTURED));
      shop.project.sync();
      Connection abroad = shop.connect();
      Shop.sql(
          abroad,
          """
          SET TimeZone = 'Asia/Tokyo'; SET extra_float_digits = -10; SET IntervalStyle = iso_8601;
          INSERT INTO "Odd 'name'?" DEFAULT VALUES; INSERT INTO "Odd 'name'?" VALUES (
            'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{"b":1,"a":null}', '[1,  2]',
            '2026-01-31 09:00:00.5', '0001-01-01', 1.5, '-0', 3.00, true, 'glad',
            ('2026-01-31 09:00', 0.123456789012), 'ab', '{1,2}', '1 day')""");
      shop.refresh();
      assertThat(shop.rows("logged"))
          .isEqualTo(shop.rows("compared"))
          .hasSize(2)
          .contains(
              "[a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11, {\"a\": null, \"b\": 1}, [1,  2],"
                  + " 2026-01-31T00:00:00.500, 0001-01-01, 1.500, 0.0, 3, true, glad,"
                  + " (\"2026-01-31 00:00:00+00\",0.123456789012), ab, {1,2}, 1 day]");

      shop.sql("ALTER TYPE mood RENAME VALUE 'glad' TO 'happy'");
      shop.refresh();
      assertThat(shop.rows("logged"))
          .isEqualTo(shop.rows("compared"))
          .anyMatch(row -> row.contains("happy"));
      Shop.sql(abroad, "SET session_replication_role = replica; DELETE FROM \"Odd 'name'?\"");
      shop.refresh();
      assertThat(shop.rows("logged")).isEmpty();
    }
  }

  @Test
  void floatsNeedNotBeFinite() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning("CREATE TABLE t AS SELECT 'NaN'::numeric AS a, '-Infinity'::real AS b");
      shop.rules(shop.source("t(a: float, b: float)", "t"));
      shop.project.sync();
      try (var snapshot = shop.project.snapshot()) {
        assertThat(snapshot.rows("t")).hasToString("[[NaN, -Infinity]]");
      }
    }
  }

  @Test
  void aValueThatDoesNotFitIsNamed() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(ORDERS);
      for (String misfit :
          List.of(
              "1.5|numeric|int",
              "9223372036854775808|numeric|int",
              "NaN|float8|int",
              "Infinity|real|decimal(5,2)",
              "9007199254740993|bigint|float",
              "9223372036854775807|bigint|float",
              "1.234|numeric|decimal(5,2)",
              "1000|int|decimal(5,2)",
              "0.30000000000000004|float8|decimal(20,16)",
              "NaN|numeric|decimal(5,2)",
              "10000-01-01|date|date",
              "0001-12-31 00:00:00 BC|timestamp|timestamp",
              "10000-01-01 00:00:00+00|timestamptz|timestamp")) {
        String[] parts = misfit.split("\\|", -1);
        shop.creating(
            "DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT '%s'::%s AS v"
                .formatted(parts[0], parts[1]));
        shop.rules(shop.source("t(v: " + parts[2] + ")", "t"));
        String message = parts[0] + " in the column `v` of public.t does not fit " + parts[2];
        assertThatThrownBy(shop.project::sync).hasMessageContainingAll("rules.dl:1", message);
      }
      assertThatThrownBy(shop.project::check).hasMessageContaining("does not fit timestamp");
    }
  }

  @Test
  void faultsOfTheDeclarationAreNamed() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      shop.owning(
          ORDERS + "; CREATE VIEW recent AS TABLE orders; CREATE TABLE two (a_b int, \"A B\" int)");
      shop.declaring().project.sync();
      refused(shop, "s(id: int)", "public.order", "no table public.order", "`public.orders`?");
      refused(shop, "s(iten: text)", "orders", "no column `iten`", "did you mean `item`?");
      refused(
          shop, "s(item: int)", "orders", "is text, which cannot be read as int", "`item: text`");
      refused(shop, "s(ab: int)", "two", "could be the column `a_b` or `A B`");
      refused(shop, "s(id: int)", "orders; DROP TABLE orders", "not a valid identifier");
      refused(shop, "s(id: int)", shop.url("x"), "names no table");
      shop.rules(shop.source("s(id: int)", "consort.orders"));
      assertThatThrownBy(shop.project::check).hasMessageContaining("this project's own schema");
      shop.rules(
          shop.source("a(id: int)", "orders", "capture = \"log\"", "captur = 1")
              + shop.source("b(id: int)", "orders", "database = \"mysql://x\""));
      assertThatThrownBy(shop.project::check)
          .hasMessageContainingAll("must be \"triggers\"", "did you mean `capture`?", "not valid");
      shop.rules(shop.source("s(id: int)", "recent", CAPTURED));
      assertThatThrownBy(shop.project::sync).hasMessageContaining("public.recent, which is a view");
      shop.rules(shop.source("s(id: int)", "recent")).project.sync();
    }
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      assertThatThrownBy(shop.project::sync).hasMessageContaining("`s` names no database");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void hiddenRowsAreAnErrorAndNeverAShortSource(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.creating(ORDERS + "; INSERT INTO orders VALUES (1, 'tea'), (2, 'jam')").declaring();
      assertThatThrownBy(shop.project::sync).hasMessageContainingAll("permission denied", "SELECT");
      shop.sql("GRANT SELECT ON orders TO " + shop.role);
      shop.project.sync();
      shop.declaring(CAPTURED);
      assertThatThrownBy(shop.project::sync).hasMessageContaining("grant it TRIGGER");
      shop.sql(
          "ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON orders USING (id = 1)");
      assertThatThrownBy(shop::refresh).hasMessageContainingAll("row-level security", "BYPASSRLS");
      shop.assertCurrent();
    }
  }

  /** An older snapshot sees a truncated and refilled table as empty. */
  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "EMBEDDED"})
  void aReloadThatCommitsWhileTheRefreshWaitsIsSeenWhole(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(ORDERS + "; INSERT INTO orders VALUES (1, 'tea')").declaring().project.sync();
      Connection loader = shop.connect();
      for (String clearing :
          List.of(
              "TRUNCATE orders",
              "ALTER TABLE orders RENAME TO former; SET ROLE " + shop.owner + ";" + ORDERS)) {
        Shop.sql(loader, "BEGIN; " + clearing + "; INSERT INTO orders VALUES (2, random())");
        var refresh = CompletableFuture.runAsync(shop::refresh);
        shop.awaitBlockedSession();
        Shop.sql(loader, "COMMIT");
        refresh.join();
        shop.assertCurrent();
      }
    }
  }

  @Test
  void noPasswordIsStoredOrShown() throws Exception {
    try (var shop = new Shop(folder, Home.EMBEDDED)) {
      shop.owning(ORDERS).declaring(CAPTURED);
      String rules =
          Files.readString(folder.resolve("rules.dl"))
              + "// source old(id: int) from table \"t\" with (database = \"postgres://h/d?password=s3cret\").";
      shop.rules(rules).project.sync();
      shop.reopen();
      shop.sql("INSERT INTO orders VALUES (1, 'tea')");
      assertThat(shop.refreshReadsAll()).isFalse();
      assertThat(shop.project.program().toString()).contains(shop.role).doesNotContain("s3cret");

      shop.sql("ALTER ROLE " + shop.role + " PASSWORD 'an\"other'");
      assertThatThrownBy(shop::refresh)
          .hasMessageContaining("cannot connect")
          .hasMessageNotContaining("s3cret");
      shop.rules(rules.replace(Shop.PASSWORD, "an\\\"other"));
      assertThat(shop.refreshReadsAll()).isFalse();
      shop.project.close();
      try (Stream<Path> files = Files.walk(folder.resolve(".consort"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readString(file, ISO_8859_1).contains("s3cret"))
              .as("in " + file)
              .isFalse();
        }
      }
      shop.reopen();
    }
  }

  private static void refused(Shop shop, String declaration, String table, String... phrases)
      throws Exception {
    shop.rules(shop.source(declaration, table));
    assertThatThrownBy(shop.project::sync)
        .isInstanceOf(ConsortException.class)
        .hasMessageContaining("rules.dl:1")
        .hasMessageContainingAll(phrases)
        .hasMessageNotContaining("s3cret");
  }
}
