package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views beside rules, edits and errors. For another engine, override {@link #databaseUrl}. */
public class ViewsInProjectsTest {
  private static final String EDGE = "source edge(a: int, b: int).\n";

  @TempDir Path folder;
  private Project project;

  /** An empty database for one project, or the empty text for the embedded one. */
  protected String databaseUrl() throws SQLException {
    return "";
  }

  @BeforeEach
  void open() throws SQLException {
    project = Project.open(folder, Settings.DEFAULT.with(databaseUrl(), null));
  }

  @AfterEach
  void close() {
    project.close();
  }

  private Report sync(String rules, String views) throws IOException {
    Files.writeString(folder.resolve("rules.dl"), rules);
    Files.writeString(folder.resolve("views.sql"), views);
    return project.sync();
  }

  private void apply(Change... changes) {
    project.apply(Stream.of(changes), WriteOptions.of(Strategy.INCREMENTAL));
  }

  private String rows(String query) {
    try (Answer answer = project.query(query)) {
      return answer.rows().toString();
    }
  }

  @Test
  void rulesAndViewsReadEachOther() throws IOException {
    sync(
        EDGE
            + """
            relation path(a: int, b: int).
            path(A, B) :- edge(A, B).
            path(A, C) :- path(A, B), edge(B, C).
            relation hub(a: int).
            hub(A) :- reach(A, N), N > 1.
            """,
        """
        create view hubs as select count(*) from hub;
        create view reach as select a, count(*) as n from path group by a;
        """);
    apply(Change.insert("edge", 1, 2), Change.insert("edge", 2, 3), Change.insert("edge", 3, 4));
    assertThat(rows("table hubs")).isEqualTo("[[2]]");
    apply(Change.delete("edge", 3, 4));
    assertThat(rows("table hubs")).isEqualTo("[[1]]");
  }

  @Test
  void noCycleMayPassThroughAView() {
    String rules = "relation r(a: int). r(A) :- v(A).";
    assertThatThrownBy(() -> sync(rules, "create view v as select a from r"))
        .hasMessageContaining("view");
  }

  @Test
  void aBrokenViewIsReportedOnceAtItsPlace() {
    String rules = EDGE + "relation r(a: int). r(A) :- v(A).";
    assertThatThrownBy(() -> sync(rules, "create view v as\nselect c from edge"))
        .hasMessage("views.sql:2:8: unknown column `c`");
  }

  @Test
  void anEditReachesOnlyTheViewsThatItConcerns() throws IOException {
    String kept = "create view kept as select a, max(b) from edge group by a;";
    sync(EDGE, kept + "create view edited as select a from edge group by a");
    apply(Change.insert("edge", 1, 2), Change.insert("edge", 1, 3));
    Report report = sync(EDGE, "create view edited as select b from edge group by b;\n" + kept);
    assertThat(report.relation("kept").strategy()).isEqualTo(Method.UNCHANGED);
    assertThat(rows("table edited")).isEqualTo("[[2], [3]]");
  }

  @Test
  void aViewFollowsTheDeclarationsThatItReads() throws IOException {
    String view = "create view v as select * from r";
    sync("relation r(a: int). r(1).", view);
    sync("relation r(a: int, b: text). r(1, \"x\").", view);
    assertThat(rows("table v")).isEqualTo("[[1, x]]");
    assertThatThrownBy(() -> sync(EDGE, view)).hasMessageContaining("unknown relation `r`");
    assertThatThrownBy(() -> sync("relation r(a: int, b: text). relation v(a: int).", view))
        .hasMessageContaining("`v` is defined twice");
  }

  @Test
  void aScalarSubqueryFailsOnlyWhileAnOuterRowSeesSeveralRows() throws IOException {
    sync(
        EDGE + "source asked(a: int).",
        "create view v as select (select b from edge where edge.a = asked.a) from asked");
    apply(Change.insert("edge", 1, 2), Change.insert("edge", 1, 2), Change.insert("asked", 5));
    assertThatThrownBy(() -> apply(Change.insert("asked", 1)))
        .hasMessageContaining("views.sql:1:13: more than one row returned by a subquery");
    apply(Change.insert("asked", 1), Change.delete("edge", 1, 2));
    assertThat(rows("table v")).isEqualTo("[[2], [null]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "where 6 / b not in (select a from edge)",
        "where not exists (select 1 from edge o where o.a = 6 / e.b)",
        "where not exists (select 1 from edge o where o.a = e.a and 6 / e.b > 1)",
        "left join edge o on o.a = 6 / e.b"
      })
  void aFailureIsNotTakenForAMissingMatch(String clause) throws IOException {
    sync(EDGE, "create view v as select e.a from edge e " + clause);
    apply(Change.insert("edge", 1, 6));
    assertThatThrownBy(() -> apply(Change.insert("edge", 2, 0)))
        .hasMessageContaining("division by zero");
  }

  @Test
  void tiesBreakOnTheRemainingColumns() throws IOException {
    sync(
        EDGE,
        """
        create view first as select b from edge order by a limit 1;
        create view numbered as select b, row_number() over (order by a) from edge;
        """);
    apply(Change.insert("edge", 1, 9), Change.insert("edge", 1, 7), Change.insert("edge", 1, 8));
    assertThat(rows("table first")).isEqualTo("[[7]]");
    assertThat(rows("table numbered")).isEqualTo("[[7, 1], [8, 2], [9, 3]]");
  }

  @Test
  void aQueryChangesNothingAndSeesOneVersion() throws IOException {
    assertThatThrownBy(() -> project.query("select 1")).hasMessageContaining("never been synced");
    sync(EDGE, "");
    apply(Change.insert("edge", 1, 0));
    assertThatThrownBy(() -> project.query("select a / b from edge"))
        .hasMessageContaining("division by zero");
    try (Answer before = project.query("select count(*) from edge")) {
      apply(Change.insert("edge", 2, 2));
      assertThat(rows("select count(*) from edge")).isEqualTo("[[2]]");
      assertThat(before.rows()).containsExactly(List.of(1L));
    }
    try (Snapshot snapshot = project.snapshot()) {
      assertThat(snapshot.version()).isEqualTo(3);
    }
  }
}
