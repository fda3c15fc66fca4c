package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code consort import} of a database and of a dbt project. */
class ImportViewsTest {
  @TempDir Path folder;
  private PostgresCluster server;
  private String database;

  @BeforeEach
  void createDatabase() throws Exception {
    server = PostgresCluster.shared();
    database = server.createDatabase();
    execute(resource("shop.txt"));
  }

  @Test
  void viewsOfTheTimeAreComparedAtOneMoment() throws Exception {
    execute(
        """
        CREATE TABLE hours (opens timetz(0), closes time); INSERT INTO hours VALUES ('09:00+02', '17:00'), (NULL, NULL);
        CREATE VIEW timed AS SELECT now() AS at, coalesce(opens, current_time) AS since,
          current_time BETWEEN opens AND closes AS open, current_time AT TIME ZONE 'Asia/Tokyo' AS far FROM hours""");
    assertThat(Run.in(folder, "import", server.url(database), "--compare").out().lines())
        .contains("timed: same 2 rows");
  }

  @Test
  void takesWhatCompilesAndComparesIt() throws Exception {
    Run run = Run.in(folder, "import", server.url(database), "--compare");
    assertThat(run.out().lines())
        .contains(
            "spending: same 2 rows",
            "best: same 1 row",
            "means: same 2 rows, to 12 digits",
            "moods: same 2 rows",
            "netted: same 3 rows",
            "named: same 3 rows",
            "archived: same 1 row",
            "archive_spending: same 1 row",
            "odd_view: same 1 row",
            "by_key: same 2 rows",
            "last_name: differs: 1 row here and 1 there; only here ('acme'); only there ('Bolt')",
            "last_name: it orders text, which goes by code point here and by und-x-icu in the database",
            "broken: cannot be compared: division by zero while computing `broken`",
            "left out public.shouted: it needs public.shout(text): it is written in plpgsql",
            "left out public.on_shouted: it needs public.shouted, which is left out",
            "the password is not written down: give it to `consort sync` in PGPASSWORD or ~/.pgpass")
        .anyMatch(line -> line.startsWith("left out public.lucky: `random` is not supported"));
    assertThat(run.exit()).isOne();
    assertThat(folder.resolve("views/spending.sql"))
        .content()
        .contains(
            "COMMENT ON VIEW spending IS 'What each has spent';",
            "\nCREATE UNIQUE INDEX spending_name_idx ON spending USING btree (name);",
            "\n-- CREATE INDEX large ON spending");
    assertThat(run.out())
        .contains("the index `large` is left out: WHERE in CREATE INDEX is not supported");
    assertThat(folder.resolve("sources/customer.dl"))
        .content()
        .contains("    id: integer,\n", "// The table also has secret.")
        .doesNotContain("secret:");
    assertThat(folder.resolve("sources/only_for_lucky.dl")).doesNotExist();
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(Files::isRegularFile)
          .forEach(file -> assertThat(file).content().doesNotContain(server.password()));
    }
  }

  @Test
  void whatIsWrittenFollowsTheTablesAndCanBeImportedAgain() throws Exception {
    Files.writeString(
        folder.resolve("consort.toml"), "database = \"" + server.url(database) + "\"");
    Files.writeString(folder.resolve("own.dl"), "source sale(mine: text).");
    Run.in(folder, "import", server.url(database), "best").succeeded();
    Run.in(folder, "sync").succeeded();
    execute("INSERT INTO sale VALUES (2, 100, '2026-02-01')");
    Run.in(folder, "refresh").succeeded();
    assertThat(Run.in(folder, "show", "best", "--format", "csv").succeeded())
        .isEqualTo("name,total\nBolt,105.00\n");

    Path best = folder.resolve("views/best.sql");
    String edited = Files.readString(best).replace("LIMIT 1", "LIMIT 2");
    Files.writeString(best, edited);
    assertThat(Run.in(folder, "import", server.url(database), "public.mood*", "best").succeeded())
        .contains(
            "views/best.sql (edited)",
            "views/spending.sql (unchanged)",
            "sources/customer.dl (updated)",
            "views/moods.sql (created)")
        .doesNotContain("consort.best");
    assertThat(best).hasContent(edited);
    assertThat(Run.in(folder, "import", server.url(database), "moods").succeeded())
        .contains("sources/customer.dl (unchanged)");
    Run.in(folder, "sync").succeeded();

    assertThat(Run.in(folder, "import", server.url(database), "lucky").exit()).isOne();
    assertThat(Run.in(folder, "import", server.url(database), "bset").failed())
        .contains("did you mean `best`?");
    assertThat(Run.in(folder, "import", server.url(database), "--with", "capture=always").failed())
        .contains("option `capture`");
  }

  @Test
  void leavesOutWhatTheRoleMayNotRead() throws Exception {
    execute(
        "CREATE ROLE %1$s LOGIN PASSWORD 'few'; GRANT SELECT (id, name) ON customer TO %1$s; GRANT SELECT ON sale TO %1$s"
            .formatted(database));
    String url = "postgresql://%1$s:few@127.0.0.1:%2$d/%1$s".formatted(database, server.port());
    assertThat(Run.in(folder, "import", url).succeeded())
        .contains(
            "views/best.sql (created)",
            "left out public.moods: it needs public.customer.mood: this role may not read it");
  }

  @Test
  void takesTheModelsSeedsAndTestsOfDbt() throws Exception {
    Path manifest = Files.createDirectories(folder.resolve("dbt/target")).resolve("manifest.json");
    Files.writeString(manifest, resource("manifest.txt"));
    Files.writeString(
        Files.createDirectory(folder.resolve("dbt/seeds")).resolve("tier.csv"),
        "customerId,Tier Name,code\n1,gold,7\n9,,8\n");
    Path project = Files.createDirectory(folder.resolve("project"));
    assertThat(Run.in(project, "import", manifest.toString()).succeeded())
        .contains(
            "left out source shop.sale: its rows are in a database",
            "left out model totals: it needs source shop.sale");

    Files.writeString(
        project.resolve("consort.toml"), "database = \"" + server.url(database) + "\"");
    assertThat(Run.in(project, "import", "../dbt/target/manifest.json").succeeded().lines())
        .contains(
            "left out model growing: it reads its own table; run `dbt compile --full-refresh`",
            "left out model forecast: it is written in Python");
    assertThat(project.resolve("views/totals.sql"))
        .content()
        .contains("COMMENT ON COLUMN totals.total IS 'It''s the sum';")
        .doesNotContain("gone");
    assertThat(project.resolve("sources/sale.dl")).content().contains("// One row per sale\n");
    Run.in(project, "sync").succeeded();
    Map.of(
            "totals", "customer,total,tier,code\n1,30.50,gold,7\n2,5.00,,\n",
            "not_null_totals_tier", "tier\n\n",
            "unique_sale_customer", "unique_field,n_records\n1,2\n",
            "accepted_values_totals_tier__silver", "value_field,n_records\ngold,1\n",
            "relationships_tier_customer", "from_field\n9\n")
        .forEach(
            (view, rows) ->
                assertThat(Run.in(project, "show", view, "--format", "csv").succeeded())
                    .isEqualTo(rows));
  }

  @Test
  void takesTheSourcesOfDbtFromFiles() throws Exception {
    Path dbt = Files.createDirectory(folder.resolve("dbt"));
    String source =
        """
        "%1$s.%2$s": {"unique_id": "%1$s.%2$s", "resource_type": "source", "source_name": "%1$s", "schema": "%1$s",
          "name": "%2$s", "columns": {"code": {"data_type": "TEXT"}}}""";
    Files.writeString(
        dbt.resolve("manifest.json"),
        """
        {"metadata": {"dbt_schema_version": "/manifest/v12.json"},
         "nodes": {"m": {"unique_id": "m", "resource_type": "model", "name": "sold", "schema": "marts", "compiled_code":
           "select code || '!' as code, amount * rate as total from eu.sale join eu.rate using (code)"}},
         "sources": {%s, %s, %s, %s}}"""
            .formatted(
                source.formatted("eu", "sale"),
                source.formatted("us", "sale"),
                source.formatted("eu", "rate"),
                source.formatted("eu", "twice")));
    Files.writeString(
        Files.createDirectory(dbt.resolve("eu")).resolve("sale.csv"), "Code,Amount\n7,1.50\n");
    Files.writeString(dbt.resolve("Rate.jsonl"), "{\"code\": \"7\", \"rate\": 2}\n");
    for (String name : List.of("sale.csv", "twice.csv", "twice.tsv")) {
      Files.writeString(dbt.resolve(name), "code\n1\n");
    }
    Path project = Files.createDirectory(folder.resolve("project"));
    assertThat(Run.in(project, "import", "../dbt/manifest.json", "../dbt").succeeded())
        .contains(
            "left out source us.sale: its rows are in a database",
            "left out source eu.twice: several files have its name",
            "left out ../dbt/sale.csv: it is not named after exactly one of dbt's sources");
    Run.in(project, "sync").succeeded();
    assertThat(Run.in(project, "show", "sold", "--format", "csv").succeeded())
        .isEqualTo("code,total\n7!,3.00\n");
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = server.connect(database)) {
      connection.createStatement().execute(sql);
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream text = ImportViewsTest.class.getResourceAsStream(name)) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
