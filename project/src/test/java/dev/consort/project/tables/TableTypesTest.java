package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources that take their columns and types from their tables. */
class TableTypesTest {
  private static final String TABLE =
      """
      CREATE TYPE stage AS ENUM ('new', 'paid'); CREATE DOMAIN sku AS varchar(8);
      CREATE TABLE orders (id integer PRIMARY KEY, "Who" uuid, at timestamptz(3), state stage, states stage[],
        price numeric, fixed numeric(6,2)[], code char(3), item sku, name text COLLATE "und-x-icu", wait interval day to hour,
        doc jsonb, raw json, address inet, addresses inet[], r real, b bytea, t time, flags bool[], small smallint[])""";
  private static final String VALUES =
      """
      'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '2024-01-31 23:30:00.12+01', 'paid', '{paid,NULL}', 1.50, '{1.5}', 'ab', 'tea',
        'é', '1 day', '{"a": 1.0}', '{"a" : 1}', '10.0.0.1', '{::1}', 0.1, '\\x00', '14:30', '{t,f}', '{1,2}'""";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", Shop.CAPTURED, Shop.REPLICATED})
  void everyCaptureSeesAChangeBetweenEqualValues(String capture) throws Exception {
    try (var shop = Shop.logical(folder, Shop.Home.MEMORY)) {
      shop.owning(TABLE + "; INSERT INTO orders VALUES (1, " + VALUES + ")");
      shop.rules(
          shop.source(
              "orders",
              "public.orders",
              capture.isEmpty() ? new String[0] : new String[] {capture}));
      Files.writeString(folder.resolve("all.sql"), "CREATE VIEW whole AS SELECT * FROM orders;");
      shop.project.sync();
      shop.sql(
          "INSERT INTO orders VALUES (2, "
              + VALUES
              + "); INSERT INTO orders VALUES (3);"
              + " UPDATE orders SET price = 1.5, wait = '24:00', t = '24:00', doc = '{\"a\": 1}' WHERE id = 1");
      shop.refresh();

      assertThat(shop.rows("whole").get(0))
          .contains("1.5, {1.50}, ab , tea, é, 24:00:00, {\"a\": 1}, {\"a\" : 1}, 10.0.0.1, {::1}");
      assertThat(shop.rows("whole").get(0)).contains(", " + LocalTime.MAX + ", ");
      assertThat(shop.rows("whole")).hasSize(3);
      assertThat(shop.project.verifySources((relation, change) -> {})).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {Shop.CAPTURED, Shop.REPLICATED})
  void infiniteDatesAreLoadedAndFollowed(String capture) throws Exception {
    try (var shop = Shop.logical(folder, Shop.Home.MEMORY)) {
      String row = "INSERT INTO lease VALUES (%d, '%2$s', '%2$s', '%2$s', '{%2$s}');";
      shop.owning(
          "CREATE TABLE lease (id int PRIMARY KEY, day date, plain timestamp, at timestamptz, days date[]);"
              + row.formatted(1, "infinity"));
      shop.rules(shop.source("lease", "public.lease", capture));
      Files.writeString(
          folder.resolve("all.sql"),
          "CREATE VIEW shown AS SELECT id, concat_ws(' ', day, plain, at, days) FROM lease;");
      shop.project.sync();
      shop.sql(row.formatted(2, "-infinity") + "UPDATE lease SET day = '2026-01-31' WHERE id = 1");
      shop.refresh();

      assertThat(shop.rows("shown"))
          .containsExactly(
              "[1, 2026-01-31 infinity infinity {infinity}]",
              "[2, -infinity -infinity -infinity {-infinity}]");
      assertThat(shop.project.verifySources((relation, change) -> {})).isTrue();
    }
  }

  @Test
  void insidePostgresResultsHaveTheTablesTypes() throws Exception {
    try (var shop = new Shop(folder, Shop.Home.SAME_DATABASE)) {
      shop.owning(TABLE + "; INSERT INTO orders SELECT generate_series(1, 300), " + VALUES);
      shop.rules(shop.source("orders", "public.orders"));
      Files.writeString(
          folder.resolve("all.sql"),
          "CREATE VIEW whole AS SELECT * FROM orders WHERE address IS NOT NULL;");
      shop.project.sync();

      String types =
          "SELECT format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0 ORDER BY attnum";
      assertThat(shop.sql(types.formatted("consort.whole")))
          .isEqualTo(
              shop.sql(types.formatted("public.orders")).stream()
                  .map(it -> it.replace("sku", "character varying"))
                  .toList());
      assertThat(
              shop.sql(
                  "SELECT count(*) FROM consort.whole w JOIN public.orders o USING (id, state, address) WHERE w::text = o::text"))
          .containsExactly("300");

      shop.sql("ALTER TYPE stage ADD VALUE 'draft' BEFORE 'new'");
      shop.sql(
          "ALTER TABLE orders ADD more bigint DEFAULT 7; UPDATE orders SET state = 'draft' WHERE id = 1");
      shop.project.sync();
      assertThat(shop.sql("SELECT min(state) || ' ' || max(more) FROM consort.whole"))
          .containsExactly("draft 7");
    }
  }

  @Test
  void whatConsortCannotCompareAsTheTableDoesIsRefused() throws Exception {
    try (var shop = new Shop(folder, Shop.Home.MEMORY)) {
      shop.owning(TABLE).rules(shop.source("orders", "public.orders")).project.sync();

      for (String query :
          List.of(
              "SELECT name FROM orders ORDER BY 1",
              "SELECT max(lower(n)) FROM (SELECT name || '!' AS n FROM orders UNION SELECT 'a') s",
              "SELECT 1 FROM orders WHERE (id, name) > (1, 'a')",
              "SELECT rank() OVER (ORDER BY name) FROM orders")) {
        assertThatThrownBy(() -> shop.project.query(query))
            .hasMessageContaining("has the collation und-x-icu");
        shop.project.query(query.replaceAll("name", "name COLLATE \"C\"")).close();
      }
      for (String query :
          List.of(
              "SELECT 1 FROM orders WHERE address = '10.0.0.1'",
              "SELECT DISTINCT address FROM orders",
              "SELECT count(*) FROM orders GROUP BY address",
              "SELECT min(address) FROM orders")) {
        assertThatThrownBy(() -> shop.project.query(query))
            .hasMessageContaining("values of inet cannot be compared");
        shop.project.query(query.replace("address", "address::text")).close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"price = 'NaN'", "small = '{{1}}'", "small = '[0:0]={1}'"})
  void aValueThatConsortLacksIsNamed(String assignment) throws Exception {
    try (var shop = new Shop(folder, Shop.Home.MEMORY)) {
      shop.owning(TABLE + "; INSERT INTO orders VALUES (1); UPDATE orders SET " + assignment);
      shop.rules(shop.source("orders", "public.orders"));
      Files.writeString(folder.resolve("all.sql"), "CREATE VIEW whole AS SELECT * FROM orders;");

      assertThatThrownBy(() -> shop.project.sync())
          .hasMessageContaining(
              "in the column `" + assignment.split(" ", 2)[0] + "` of public.orders does not fit");
    }
  }
}
