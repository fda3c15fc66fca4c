package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may read what in a project's schema, and what an edit leaves of that. */
class PrivilegesTest {
  private static final String VIEW = "SELECT id, note FROM sale";

  private Server server;
  private Project project;
  private String reader;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    server = new Server(folder);
    reader = server.database + "_reader";
    sql("CREATE ROLE @reader LOGIN PASSWORD 'word'; GRANT USAGE ON SCHEMA consort TO @reader");
    project = server.write("rules.dl", "source sale(id: int, note: text).").open();
  }

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void defaultPrivilegesReachViewsAndNothingHidden() throws Exception {
    sql("ALTER DEFAULT PRIVILEGES FOR ROLE @owner GRANT ALL ON TABLES TO @reader");
    sql("ALTER DEFAULT PRIVILEGES FOR ROLE @owner GRANT SELECT ON TABLES TO PUBLIC");
    define(VIEW + " WHERE id < 0");
    assertThat(reachable()).containsExactly("consort_status", "sale", "v");
    project.apply(
        LongStream.range(0, 400).mapToObj(id -> Change.insert("sale", id, "x")),
        WriteOptions.DEFAULT);
    try (Answer answer = project.query("SELECT note, count(*) FROM sale GROUP BY note")) {
      assertThat(answer.rows()).hasSize(1);
    }
    assertThat(project.cache()).isNotEmpty();
    assertThat(reachable()).containsExactly("consort_status", "sale", "v");

    sql("REVOKE ALL ON consort.v FROM @reader, PUBLIC");
    for (String edit : List.of("SELECT note, id FROM sale", "SELECT note, id, 1 AS n FROM sale")) {
      define(edit);
      assertThat(reachable()).as(edit).containsExactly("consort_status", "sale");
    }
    server.write("v.sql", "");
    project.sync();
    define(VIEW);
    assertThat(reachable()).containsExactly("consort_status", "sale");
    server.write("v.sql", "CREATE VIEW renamed AS " + VIEW + ";");
    project.sync();
    assertThat(reachable()).containsExactly("consort_status", "sale");
  }

  @Test
  void aViewFromBeforeTheDefaultPrivilegesNeverGetsThem() throws Exception {
    define(VIEW);
    sql("ALTER DEFAULT PRIVILEGES FOR ROLE @owner GRANT SELECT ON TABLES TO @reader");
    define("SELECT note FROM sale");
    assertThat(reachable()).isEmpty();
    server.write("v.sql", "");
    project.sync();
    define(VIEW);
    assertThat(reachable()).isEmpty();
  }

  /** Earlier releases left their default privileges on hidden tables in the same way. */
  @Test
  void aSyncThatChangesNothingTakesBackGrantsOnHiddenTables() throws Exception {
    define(VIEW);
    sql("CREATE TABLE consort.theirs (); ALTER TABLE consort.theirs OWNER TO @owner");
    sql("GRANT SELECT ON ALL TABLES IN SCHEMA consort TO @reader WITH GRANT OPTION");
    sql("SET ROLE @reader; GRANT SELECT ON consort.\"v$rows\" TO PUBLIC; RESET ROLE");
    sql("REVOKE SELECT ON consort.v FROM @reader");
    project.sync();
    assertThat(reachable()).containsExactly("consort_status", "sale", "theirs");
  }

  @Test
  void aRoleThatIsNamedAsAReaderRunsCommandsThatRead() throws Exception {
    define(VIEW);
    Project theirs =
        server.open(Settings.DEFAULT.with(server.url(reader + ":word", server.database), null));
    assertThatThrownBy(theirs::snapshot).hasMessageContaining("GRANT SELECT (key) ON");
    sql("GRANT SELECT (key) ON consort.\"#catalog\" TO @reader");
    project.sync();
    theirs.snapshot().close();
    project.apply(Change.insert("sale", 1L, "x"));
    define("SELECT note FROM sale");
    try (Snapshot snapshot = theirs.snapshot()) {
      assertThat(snapshot.rows("v")).containsExactly(List.of("x"));
    }
    sql("REVOKE SELECT ON ALL TABLES IN SCHEMA consort FROM @reader");
    define(VIEW);
    assertThat(reachable()).isEmpty();
  }

  @Test
  void whatIsSetOnAViewSurvivesEditsAndAnEmptyFile() throws Exception {
    define(VIEW);
    sql(
        """
        GRANT SELECT ON consort.v TO @reader WITH GRANT OPTION;
        GRANT SELECT (note) ON consort.v TO PUBLIC; REVOKE TRIGGER ON consort.v FROM @owner;
        ALTER VIEW consort.v SET (security_barrier);
        COMMENT ON VIEW consort.v IS 'it''s \\ ? {all}; 100%'; COMMENT ON COLUMN consort.v.note IS 'é'""");
    List<String> settings = settings();
    assertThat(settings.get(0)).contains(reader, "security_barrier", "{all}", "é");
    for (String edit :
        List.of(
            "SELECT id, note, 1 AS more FROM sale",
            "SELECT note, id FROM sale",
            "SELECT id AS note FROM sale")) {
      define(edit);
      assertThat(settings()).as(edit).isEqualTo(settings);
    }
    server.write("v.sql", "");
    project.sync();
    assertThatThrownBy(() -> sql("TABLE consort.v")).hasMessageContaining("does not exist");
    project.apply(Change.insert("sale", 1L, "x"));
    project.apply(Change.insert("sale", 2L, "x"));
    server.cluster.run("pg_dump", "--file=dump", server.url());
    define(VIEW);
    assertThat(settings()).isEqualTo(settings);
    assertThat(views()).containsExactly("consort_status", "sale", "v");
  }

  @Test
  void aPlainViewLeavesNothingBehind() throws Exception {
    define(VIEW);
    define("SELECT note FROM sale");
    server.write("v.sql", "");
    project.sync();
    assertThat(views()).containsExactly("consort_status", "sale");
  }

  @Test
  void anEditThatWouldDropAUsersTriggerOrRuleNamesIt() throws Exception {
    define(VIEW);
    sql(
        """
        CREATE FUNCTION public.f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER mine INSTEAD OF INSERT ON consort.v FOR EACH ROW EXECUTE FUNCTION f();
        CREATE RULE quiet AS ON DELETE TO consort.v DO INSTEAD NOTHING""");
    assertThatThrownBy(() -> define("SELECT note FROM sale"))
        .hasMessageContainingAll("trigger mine", "rule quiet");
  }

  private void define(String query) throws IOException {
    server.write("v.sql", "CREATE VIEW v AS " + query + ";");
    project.sync();
  }

  /** All of the schema that the reader has any privilege on, but views that never have a row. */
  private List<String> reachable() {
    return sql(
        """
        SELECT relname FROM pg_class WHERE relnamespace = 'consort'::regnamespace
          AND relkind IN ('r', 'v') AND relname NOT LIKE '%$former'
          AND (has_table_privilege('@reader', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')
            OR has_any_column_privilege('@reader', oid, 'SELECT')) ORDER BY 1""");
  }

  private List<String> views() {
    return sql("SELECT viewname FROM pg_views WHERE schemaname = 'consort' ORDER BY 1");
  }

  private List<String> settings() {
    return sql(
        """
        SELECT concat_ws(' ', (SELECT array_agg(a::text ORDER BY a::text) FROM unnest(relacl) a),
          reloptions, obj_description(oid), attacl, col_description(oid, attnum))
        FROM pg_class JOIN pg_attribute ON attrelid = oid
        WHERE oid = 'consort.v'::regclass AND attname = 'note'""");
  }

  private List<String> sql(String sql) {
    return server.sql(sql.replace("@reader", reader).replace("@owner", server.role));
  }
}
