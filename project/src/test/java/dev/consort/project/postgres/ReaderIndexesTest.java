package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's own plans tell whether a client's query would use a declared index. */
class ReaderIndexesTest {
  private static final String TABLE =
      "CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE sale (id int, note text);\n";
  private static final String VIEW =
      """
      CREATE VIEW shown AS SELECT id, note, CAST(note AS varchar(8)) AS short,
        CAST(id AS numeric) AS amount, CAST('ok' AS mood) AS mood FROM sale;
      """;

  private Server server;
  private Project project;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    server = new Server(folder);
    server.sql("CREATE TYPE mood AS ENUM ('ok'); SET enable_seqscan = off");
    project = server.write("shop.sql", TABLE + VIEW).open();
    project.sync();
    project.apply(Change.insert("sale", 1, "one"), Change.insert("sale", 2, "two"));
  }

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void serveClientsThroughEditsUntilTheyAreRemoved() throws Exception {
    List<String> conditions =
        List.of("id = 1", "note = 'one'", "short = 'one'", "mood = 'ok' AND amount > 1.5");
    index(
        """
        CREATE UNIQUE INDEX ON shown (id); CREATE INDEX ON shown (short);
        CREATE INDEX ON shown (note, id DESC); CREATE INDEX ON shown (mood, amount);
        CREATE INDEX ON shown (mood);""");
    assertThat(conditions).allMatch(this::isServed);
    assertThat(plan("ORDER BY note, id DESC")).doesNotContain("Sort");
    List<String> built = indexes();
    assertThat(built).hasSize(5);

    server.write("shop.sql", TABLE + VIEW.replace("FROM sale", "FROM sale WHERE id > 0"));
    project.sync(WriteOptions.of(Strategy.RECOMPUTE));
    assertThat(indexes()).isEqualTo(built);

    server.write("shop.sql", TABLE + VIEW.replace("SELECT id,", "SELECT true AS first, id,"));
    project.sync();
    assertThat(conditions).allMatch(this::isServed);

    // The table stays, and takes a number that the index's old cast would refuse.
    server.write(
        "shop.sql",
        TABLE + VIEW.replace("SELECT id,", "SELECT true AS first, id + 9000000000 AS id,"));
    project.sync();
    assertThat(conditions).allMatch(this::isServed);

    index("CREATE INDEX ON shown (short);");
    assertThat(conditions.stream().filter(this::isServed)).containsExactly("short = 'one'");
    index("");
    assertThat(indexes()).isEmpty();
  }

  @Test
  void serveTheTypesThatAreStoredAsText() throws Exception {
    String stage = "CREATE TYPE sale_stage AS ENUM ('new', 'paid');";
    server.sql(stage);
    index(
        stage
            + """
      CREATE TABLE typed (stage sale_stage, doc jsonb, tags text[], prices numeric(6,2)[], wait interval);
      CREATE INDEX ON typed (stage); CREATE INDEX ON typed (doc); CREATE INDEX ON typed (tags);
      CREATE INDEX ON typed (prices); CREATE INDEX ON typed (wait DESC);""");
    String noise = new Random(1).ints(3000, 0, 10).boxed().toList().toString();
    project.apply(
        Change.insert("typed", "paid", "[1.0]", "{a,b}", "{1.5}", "1 mon"),
        Change.insert("typed", "new", "{}", "{}", null, "1 day"));
    project.apply(Change.insert("typed", null, noise, null, null, null));

    for (String condition :
        List.of(
            "stage > 'new'",
            "doc = '[1]'",
            "tags = '{a,b}'",
            "prices = '{1.5}'",
            "wait = '30 days'")) {
      String query = "SELECT stage FROM consort.typed WHERE " + condition;
      assertThat(String.join(" ", server.sql("EXPLAIN " + query)))
          .as(condition)
          .contains("Index Cond");
      assertThat(server.sql(query)).as(condition).containsExactly("paid");
    }
  }

  @Test
  void takeTextThatNoBTreeHolds() throws Exception {
    index("CREATE INDEX ON shown (note DESC); CREATE INDEX ON shown (id, note);");
    String noise =
        new Random(1).ints(9000, 0, 10).mapToObj(String::valueOf).collect(Collectors.joining());
    project.apply(Change.insert("sale", 3, noise));
    assertThat(server.sql("SELECT id FROM consort.shown WHERE note = '" + noise + "'"))
        .containsExactly("3");
    assertThat(List.of("id = 1", "note = 'one'")).allMatch(this::isServed);
  }

  @Test
  void followARenamedView() throws Exception {
    server.write("shop.sql", TABLE + VIEW.replace("shown", "former"));
    index("CREATE INDEX ON former (short);");
    server.write("shop.sql", TABLE + VIEW);
    index("CREATE INDEX ON shown (id);");
    assertThat(isServed("id = 1")).isTrue();
    assertThat(indexes()).hasSize(1);
  }

  private void index(String statements) throws Exception {
    server.write("indexes.sql", statements);
    project.sync();
  }

  private boolean isServed(String condition) {
    return plan("WHERE " + condition).matches("(?s).*Index Cond: [^\\n]*\\bc\\d\\b.*");
  }

  private String plan(String clause) {
    return String.join("\n", server.sql("EXPLAIN SELECT * FROM consort.shown " + clause));
  }

  private List<String> indexes() {
    return server.sql("SELECT indexname FROM pg_indexes WHERE tablename = 'shown$rows' ORDER BY 1");
  }
}
