package dev.consort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MoveTest {
  private static final String RULES =
      """
      source note(id: int, text: text, price: decimal(8,2), day: date).
      source edge(a: int, b: int) from "data/*.csv".
      relation path(a: int, b: int).
      path(0, 1).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      share note.
      """;
  private static final String NOTE = "note(1, \"tab\\t, é and 😀\", 2.50, date(\"2024-02-29\"))";

  private Path root;
  private Path alice;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    root = folder;
    alice = Files.createDirectories(root.resolve("alice/data")).getParent();
    write("consort.toml", "name = 'alice'  # who we are\nexchange = '../exchange'\n");
    write("rules.dl", RULES);
    write(
        "views.sql",
        "CREATE VIEW totals AS SELECT id, sum(price) AS total, max(day) AS last FROM note GROUP BY id;");
    write("data/a.csv", "a,b\n1,2\n2,3\n");
    write("data/b.csv", "a,b\n3,4\n");
    run("sync");
    run("insert", NOTE, NOTE, "note(2, null, null, null)");
  }

  @Test
  void aProjectGoesOnFromEngineToEngineWithAllThatItKeeps() throws Exception {
    run("reject", "edge(2, 3)");
    run("publish");
    Path bob = Files.createDirectory(root.resolve("bob"));
    Files.writeString(
        bob.resolve("consort.toml"), "name = 'bob'\nexchange = '../exchange'\ndatabase = 'memory'");
    Files.writeString(bob.resolve("rules.dl"), "peer alice.");
    Run.in(bob, "pull").succeeded();
    Run.in(bob, "move", "embedded").succeeded();
    PostgresCluster cluster = PostgresCluster.shared();
    int id = 10;
    String firstEdges = run("show", "edge", "--at", "1");
    for (String database : List.of("memory", cluster.url(cluster.createDatabase()), "embedded")) {
      String rows = rows();

      Files.deleteIfExists(
          alice.resolve(database.equals("embedded") ? ".consort/consort.duckdb" : "none"));

      String tag = "before-" + id;
      run("tag", tag);
      String notes = run("show", "note");
      List<String> log = run("log", "--format", "csv").lines().toList();
      run("move", database);
      write(
          "consort.toml",
          "name = 'alice'\nexchange = '../exchange'\ndatabase = '" + database + "'");

      assertThat(rows()).isEqualTo(rows);
      assertThat(run("diff")).isEmpty();
      run("sync");
      List<String> longer = run("log", "--format", "csv").lines().toList();
      assertThat(longer.subList(0, longer.size() - 1)).isEqualTo(log);
      assertThat(longer.get(log.size())).startsWith(log.size() + ",").contains(",move,");

      write("data/b.csv", "a,b\n3," + ++id + "\n");
      run("sync", "--strategy", "incremental");
      assertThat(run("diff", "edge").lines()).hasSize(2);
      run("insert", "note(" + id + ", \"new\", 1, null)", "--strategy", "incremental");
      assertThat(run("show", "note", "--at", tag)).isEqualTo(notes);
      assertThat(run("show", "edge", "--at", "1")).isEqualTo(firstEdges);
      run("verify");
      run("publish");
      Run.in(bob, "pull").succeeded();
      assertThat(Run.in(bob, "diff", "alice.note").succeeded().lines()).hasSize(1);
      assertThat(Run.in(bob, "show", "alice.note").succeeded()).isEqualTo(run("show", "note"));
    }
  }

  @Test
  void theSettingsFollowAndTheOldDatabaseStays() throws IOException {
    String rows = rows();
    write("consort.toml", "database = 'embedded'  # for now\r\nname = 'alice'\r\n");
    write("rules.dl", RULES + "an unfinished edit");
    Files.delete(alice.resolve("data/a.csv"));

    assertThat(run("move", "memory")).contains("consort.toml now names the new database");
    assertThat(rows()).isEqualTo(rows);
    run("delete", "note(2, _, _, _)");

    assertThat(alice.resolve("consort.toml"))
        .hasContent("database = \"memory\"  # for now\r\nname = 'alice'\r\n");
    assertThat(run("show", "note", "--format", "json").lines()).hasSize(2);
    assertThat(run("--db", "embedded", "show", "note", "--format", "json").lines()).hasSize(3);
    assertThat(Run.in(alice, "move", "embedded").failed()).contains("already holds a project");
    assertThat(Run.in(alice, "move", "memory").failed()).contains("already in that database");
  }

  @Test
  void aPasswordIsNeitherWrittenNorPrinted() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    String url = cluster.url(cluster.createDatabase());
    String password = url.replaceFirst(".*:(.*)@.*", "$1");
    String settings = Files.readString(alice.resolve("consort.toml"));

    assertThat(run("move", url, "--to-schema", "lab"))
        .contains("CONSORT_DB")
        .doesNotContain(":" + password);

    assertThat(alice.resolve("consort.toml")).hasContent(settings);
    assertThat(run("--db", url, "--schema", "lab", "show", "note")).isEqualTo(run("show", "note"));
  }

  private String rows() {
    return Stream.of("note", "edge", "path", "totals")
        .map(name -> run("show", name, "--format", "json"))
        .collect(Collectors.joining());
  }

  private String run(String... arguments) {
    return Run.in(alice, arguments).succeeded();
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(alice.resolve(file), text);
  }
}
