package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private static final String PROGRAM =
      """
      source edge(a: int, b: int) from "edge.csv".
      source note(node: int, remark: text).
      relation path(a: int, b: int).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      relation stray(node: int).
      stray(N) :- note(N, _), N < 0.
      assert empty stray.
      """;

  @TempDir Path folder;

  @BeforeEach
  void syncProject() throws IOException {
    write("main.dl", PROGRAM);
    write("edge.csv", "a,b\n1,2\n2,3\n");
    ok("sync");
  }

  @Test
  void syncReportsOnlyTheDifference() throws IOException {
    write("edge.csv", "a,b\n1,2\n2,4\n");
    assertThat(ok("sync", "--json", "--strategy", "incremental"))
        .matches("\\{\"version\":2,\"elapsed_ms\":\\d+,\"relations\":\\[.*]}\n")
        .contains(
            "{\"name\":\"path\",\"strategy\":\"incremental\",\"rows\":3,\"inserted\":2,\"deleted\":2}");
    assertThat(ok("diff", "edge"))
        .isEqualTo(
            """
            {"relation":"edge","weight":-1,"row":{"a":2,"b":3}}
            {"relation":"edge","weight":1,"row":{"a":2,"b":4}}
            """);
    assertThat(ok("sync")).isEqualTo("version 2: no rows changed\n");
    assertThat(ok("log", "--format", "csv").lines())
        .hasSize(3)
        .last()
        .asString()
        .contains("path +2 -2");
  }

  @Test
  void refreshKeepsTheProgramAsLastSynced() throws IOException {
    write("main.dl", "not a program");
    write("edge.csv", "a,b\n5,6\n");
    ok("refresh", "--strategy", "recompute");
    assertThat(csv("path")).isEqualTo("a,b\n5,6\n");
  }

  @Test
  void planChangesNothing() throws IOException {
    write("edge.csv", "a,b\n1,2\n");
    write("more.dl", "relation start(a: int). start(A) :- path(A, _).");
    assertThat(ok("plan"))
        .containsSubsequence("Definitions:", "+ start", "Data:", "~ edge", "Downstream:", "~ path")
        .endsWith("Plan: 1 to add, 2 to change, 0 to remove, 2 unchanged.\n");
    assertThat(ok("plan", "--sql")).contains("SELECT");
    assertThat(ok("plan", "--rows", "--json"))
        .startsWith("{\"version\":2,")
        .contains("{\"relation\":\"path\",\"weight\":-1,\"row\":{\"a\":1,\"b\":3}}");
    assertThat(csv("path")).isEqualTo("a,b\n1,2\n1,3\n2,3\n");
  }

  @Test
  void insertsAndDeletesFactsFilesAndPatterns() throws IOException {
    ok("insert", "note(1, \"007\")", "note(remark: null, node: 2)");
    Run.withInput("Remark;Node\r\nx;3\r\nx;3\r\ny;3\r\n", folder, "insert", "note", "-")
        .succeeded();
    write("one.csv", "3,x\n");
    ok("delete", "note", "one.csv", "--with", "header=false");
    assertThat(csv("note")).isEqualTo("node,remark\n1,007\n2,\n3,x\n3,y\n");
    ok("delete", "note(node: 3)", "note(_, null)");
    assertThat(csv("note")).isEqualTo("node,remark\n1,007\n");
    assertThat(ok("log", "--format", "csv").lines().map(line -> line.split(",", -1)[2]))
        .endsWith("insert", "insert", "delete", "delete");
  }

  @Test
  void daysThatALocalCalendarSkipsStayAsTheyAre() throws IOException {
    write("main.dl", "source event(day: date).");
    ok("sync");
    ok("insert", "event(date(\"1582-10-10\"))");
    assertThat(csv("event")).isEqualTo("day\n1582-10-10\n");
  }

  @Test
  void floatsThatAreNotFiniteComeAndGoByEveryRoute() throws IOException {
    write("main.dl", "source level(x: float).");
    ok("sync");
    Run.withInput("x\nnan\ninf\n1\n", folder, "insert", "level", "-").succeeded();
    ok("insert", "level(to_float(\"-Infinity\"))");
    String all = "x\n-Infinity\n1.0\nInfinity\nNaN\n";
    assertThat(csv("level")).isEqualTo(all);
    ok("export", "saved");
    ok("delete", "level(to_float(\"NaN\"))");
    Run.withInput(csv("level"), folder, "delete", "level", "-").succeeded();
    ok("apply", "saved");
    assertThat(csv("level")).isEqualTo(all);
    ok("reject", "level(to_float(\"NaN\"))");
    ok("sync");
    assertThat(csv("level")).isEqualTo("x\n-Infinity\n1.0\nInfinity\n");
  }

  @Test
  void exportThenApplyRestoresKeptRows() throws IOException {
    ok("insert", "note(1, \"\")", "note(1, \"\")", "note(null, \"é\\n\\\"\")", "note(2, null)");
    String before = ok("show", "note", "--json");
    assertThat(ok("export", "saved")).isEqualTo("saved/note.jsonl: 4 rows\n");
    ok("export", "saved");
    write("main.dl", "source other(a: int).");
    assertThat(Run.in(folder, "sync").failed()).contains("--drop note");
    ok("sync", "--drop", "note");
    write("main.dl", PROGRAM);
    ok("sync");
    ok("apply", "saved");
    assertThat(ok("show", "note", "--json")).isEqualTo(before);

    Run.withInput(before, folder, "delete", "note", "-").succeeded();
    assertThat(csv("note")).isEqualTo("node,remark\n");
    write("note.jsonl", before);
    assertThat(Run.in(folder, "export", ".").failed()).contains("not an earlier export");
    assertThat(folder.resolve("note.jsonl")).hasContent(before);
  }

  @Test
  void certainLeavesOutUnknowns() throws IOException {
    write(
        "more.dl",
        "relation tag(a: int, t: text). tag(0, \"x\"). [m] exists T: tag(A, T) :- edge(A, 2).");
    ok("sync");
    assertThat(ok("show", "tag", "--json")).contains("{\"a\":1,\"t\":{\"unknown\":\"");
    assertThat(ok("show", "tag", "--json", "--certain")).isEqualTo("{\"a\":0,\"t\":\"x\"}\n");
  }

  @Test
  void badInputIsNamedAndChangesNothing() throws IOException {
    ok("insert", "note(1, \"x\")");
    String before = ok("log") + csv("note") + csv("path");
    write("rows.csv", "node,remark\n1,x\n1,x\n");
    refused("rows.csv:2", "delete", "note", "rows.csv");
    refused("no row matches", "delete", "note(9, _)");
    refused("stray(-1)", "insert", "note(5, \"fine\")", "note(-1, \"x\")");
    refused("not a kept source", "insert", "path(1, 2)");
    refused("did you mean `note`?", "insert", "nots", "rows.csv");
    refused("absent.csv", "insert", "note", "absent.csv");
    refused("did you mean `path`?", "show", "paht");
    write("rows.csv", "node;remark\n1,234;x\n");
    refused("--with", "insert", "note", "rows.csv");
    write("lines", "{\"relation\":\"note\",\"weight\":1,\"row\":{\"node\":2,\"remark\":null}}\n{");
    refused("lines:2", "apply", "lines");
    write("edge.csv", "a,b\n" + "7,8\n".repeat(29_998) + "7,8.5\n");
    refused("edge.csv:30000:3\n      |\n30000 | 7,8.5\n      |   ^^^\n", "sync");
    refused("edge.csv:30000:3", "check");
    write("edge.csv", "a,c\n1,2\n");
    refused("no column named \"b\"", "sync");
    write("edge.csv", "");
    refused("empty", "refresh");
    Files.delete(folder.resolve("edge.csv"));
    refused("there is no file \"edge.csv\"", "sync");
    write("main.dl", PROGRAM + "path(A, B) :- egde(A, B).\npath(A, Z) :- edge(A, _).\n");
    refused("2 errors", "check");
    assertThat(ok("log") + csv("note") + csv("path")).isEqualTo(before);
  }

  @Test
  void aSecondWriterIsRefused() {
    try (Project first = Project.open(folder, Settings.DEFAULT)) {
      first.apply(Change.insert("note", 1L, "x"));
      refused("another", "insert", "note(2, \"y\")");
    }
    assertThat(csv("note")).isEqualTo("node,remark\n1,x\n");
  }

  @Test
  void verifyFindsRowsThatWereTamperedWith() throws SQLException {
    assertThat(ok("verify")).startsWith("ok");
    try (var database =
            DriverManager.getConnection(
                "jdbc:duckdb:" + folder.resolve(".consort/consort.duckdb"));
        var statement = database.createStatement()) {
      var view = statement.executeQuery("SELECT sql FROM duckdb_views() WHERE view_name = 'path'");
      view.next();
      statement.execute("DELETE FROM " + view.getString(1).replaceFirst(".* FROM ", ""));
    }
    Run run = Run.in(folder, "verify", "--json");
    assertThat(run.failed()).contains("differ");
    assertThat(run.out())
        .contains("{\"relation\":\"path\",\"weight\":1,\"row\":{\"a\":1,\"b\":3}}");
  }

  @Test
  void verifyComparesWithTheFilesOnRequest() throws IOException {
    write("edge.csv", "a,b\n1,2\n");
    ok("verify");
    Run run = Run.in(folder, "verify", "--sources", "--json");
    assertThat(run.failed()).contains("differ from their sources", "refresh --full");
    assertThat(run.out())
        .isEqualTo("{\"relation\":\"edge\",\"weight\":-1,\"row\":{\"a\":2,\"b\":3}}\n");
    ok("refresh", "--full");
    ok("verify", "--sources");
  }

  @Test
  void onlyInitAndSyncMakeAProject(@TempDir Path empty) {
    assertThat(Run.in(empty, "sync").failed()).contains("consort init");
    Run.in(empty, "init").succeeded();
    assertThat(Run.in(empty, "init").failed()).contains("already");
    Run.in(empty, "check").succeeded();
    Run.in(empty, "plan", "--rows").succeeded();
    for (String command : List.of("show hop", "diff", "verify", "export out", "insert hop(1,2)")) {
      assertThat(Run.in(empty, command.split(" ")).failed()).contains("sync");
    }
    assertThat(empty.resolve(".consort")).doesNotExist();
  }

  @Test
  void theStartersRowsOutliveItsDatabaseAndANewOneIsAnnounced(@TempDir Path empty)
      throws IOException {
    Run.in(empty, "init").succeeded();
    Files.writeString(empty.resolve("hops.csv"), "c,d\n", StandardOpenOption.APPEND);
    assertThat(Run.in(empty, "sync").succeeded()).contains("version 1 of a new database");
    assertThat(Run.in(empty, "sync").succeeded()).doesNotContain("new database");
    String routes = Run.in(empty, "show", "route", "--json").succeeded();

    Files.move(empty.resolve(".consort"), empty.resolve(".cleaned"));

    assertThat(Run.in(empty, "sync", "--json").err()).contains("a new database");
    assertThat(Run.in(empty, "show", "route", "--json").succeeded())
        .hasLineCount(6)
        .isEqualTo(routes);
  }

  private void refused(String cause, String... arguments) {
    assertThat(Run.in(folder, arguments).failed()).contains(cause);
  }

  private String csv(String relation) {
    return ok("show", relation, "--format", "csv");
  }

  private String ok(String... arguments) {
    return Run.in(folder, arguments).succeeded();
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }
}
