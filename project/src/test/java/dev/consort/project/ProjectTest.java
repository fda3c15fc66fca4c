package dev.consort.project;

import static dev.consort.project.Folder.diff;
import static dev.consort.project.Folder.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectTest {
  private static final String PATHS =
      """
      source edge(a: int, b: int).
      relation path(a: int, b: int).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      """;

  @TempDir Path path;
  private Folder folder;
  private Project project;

  @BeforeEach
  void open() {
    folder = new Folder(path).rules(PATHS);
    project = folder.open();
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void listenersHearEachVersionWithItsDiff() {
    project.sync();
    List<String> heard = new ArrayList<>();
    project.listen((report, snapshot) -> heard.add(report.version() + ": " + diff(snapshot)));

    project.apply(Change.insert("edge", 1, 2));
    project.sync();
    project.apply(Change.insert("edge", 2, 3));

    assertThat(heard)
        .containsExactly(
            "2: [1 edge[1, 2], 1 path[1, 2]]", "3: [1 edge[2, 3], 1 path[1, 3], 1 path[2, 3]]");
  }

  @Test
  void aWriteThatChangesNothingKeepsTheVersionAndItsDiff() {
    project.sync();
    project.apply(Change.insert("edge", 1, 2));

    Report report = project.apply(Change.insert("edge", 5, 6), Change.delete("edge", 5, 6));

    assertThat(report.version()).isEqualTo(2);
    assertThat(report.relation("edge").strategy()).isEqualTo(Method.UNCHANGED);
    assertThat(diff(project)).containsExactly("1 edge[1, 2]", "1 path[1, 2]");
  }

  @Test
  void aSnapshotStaysAtItsVersion() {
    project.sync();
    project.apply(Change.insert("edge", 1, 2));

    try (Snapshot snapshot = project.snapshot()) {
      project.apply(Stream.of(Change.insert("edge", 2, 3)), WriteOptions.of(Strategy.RECOMPUTE));

      assertThat(snapshot.rows("path")).containsExactly(List.of(1L, 2L));
    }
    assertThat(rows(project, "path")).hasSize(3);
  }

  @Test
  void planningChangesNothingAndCreatesNothing() {
    assertThat(project.plan(WriteOptions.DEFAULT).entries())
        .extracting(Plan.Entry::edit)
        .containsOnly(Plan.Edit.ADDED);
    project.rehearse(
        WriteOptions.DEFAULT,
        statement -> {},
        (plan, next) -> assertThat(next.version()).isEqualTo(1));
    assertThat(path.resolve(".consort")).doesNotExist();

    project.sync();
    project.apply(Change.insert("edge", 1, 2));
    folder.rules(PATHS + "path(B, A) :- edge(A, B).");
    List<String> seen = new ArrayList<>();
    project.rehearse(
        WriteOptions.DEFAULT, statement -> {}, (plan, next) -> seen.addAll(diff(next)));

    assertThat(seen).containsExactly("1 path[2, 1]", "1 path[2, 2]");
    assertThat(project.plan(WriteOptions.DEFAULT).entries())
        .extracting(Plan.Entry::edit)
        .containsExactly(Plan.Edit.NONE, Plan.Edit.EDITED);
    assertThat(rows(project, "path")).containsExactly("[1, 2]");
  }

  @Test
  void verifyFindsRowsChangedBehindItsBack() throws SQLException {
    project.sync();
    project.apply(Change.insert("edge", 1, 2), Change.insert("edge", 2, 3));
    assertThat(project.verify((relation, change) -> {})).isTrue();
    sql("UPDATE consort_store.\"path$rows\" SET c1 = 9 WHERE c0 = 2");

    List<String> needed = new ArrayList<>();
    assertThat(
            project.verify((relation, change) -> needed.add(change.weight() + " " + change.row())))
        .isFalse();

    assertThat(needed).containsExactly("1 [2, 3]", "-1 [2, 9]");
    assertThat(rows(project, "path")).contains("[2, 9]");
  }

  @Test
  void sqlClientsSeeDeclaredColumnsOnly() throws SQLException {
    project.sync();
    project.apply(Change.insert("edge", 1, 2));
    folder.rules(PATHS.replace("path(a: int, b: int)", "path(from: int, select: int)"));
    assertThat(project.sync().relation("path").strategy()).isEqualTo(Method.UNCHANGED);

    assertThat(sql("SELECT CAST(p AS VARCHAR) FROM PATH p")).isEqualTo("{'from': 1, 'select': 2}");
  }

  @Test
  void aUsersOwnTableIsNotTakenOver() throws SQLException {
    project.sync();
    sql("CREATE TABLE mine AS SELECT 7");
    folder.rules(PATHS + "relation mine(a: int).");

    assertThatThrownBy(project::sync)
        .isInstanceOf(ConsortException.class)
        .hasMessageContaining("mine");
    assertThat(sql("SELECT * FROM mine")).isEqualTo("7");
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    project.sync();
    sql("UPDATE consort_store.catalog SET value = '999' WHERE key = 'state/format'");

    assertThatThrownBy(project::sync).hasMessageContaining("format 999");
  }

  @Test
  void aSecondWriterIsRefused() {
    project.sync();

    try (Project second = folder.open()) {
      assertThatThrownBy(second::sync).hasMessageContaining("another writer");
    }
    assertThat(project.apply(Change.insert("edge", 1, 2)).version()).isEqualTo(2);
  }

  @Test
  void valuesMustFitExactly() {
    folder.rules("source s(d: decimal(4,2), f: float).");
    project.sync();

    assertThatThrownBy(() -> project.apply(Change.insert("s", new BigDecimal("1.234"), 1)))
        .hasMessageContaining("1.234 does not fit column `d`");
    assertThatThrownBy(() -> project.apply(Change.insert("s", 100, 1)))
        .hasMessageContaining("100 does not fit");
    assertThatThrownBy(() -> project.apply(Change.insert("s", 1, Long.MAX_VALUE)))
        .hasMessageContaining("does not fit column `f`");
    project.apply(Change.insert("s", new BigDecimal("-99.900"), -0.0));
    assertThat(rows(project, "s")).containsExactly("[-99.90, 0.0]");
  }

  @Test
  void textThatNoFileCouldBringBackIsRefused() {
    folder.rules("source s(t: text).");
    project.sync();

    assertThatThrownBy(() -> project.apply(Change.insert("s", "a\0")))
        .hasMessageContaining("U+0000");
  }

  @Test
  void overlappingPatternsDeleteEachCopyOnce() {
    project.sync();
    project.apply(
        Change.insert("edge", 1, 2),
        Change.insert("edge", 1, 2),
        Change.insert("edge", 3, 2),
        Change.insert("edge", 4, 4));

    project.delete(
        List.of(
            new RowPattern("edge", Map.of(0, 1), Place.NOWHERE),
            new RowPattern("edge", Map.of(1, 2), Place.NOWHERE)),
        WriteOptions.DEFAULT);

    assertThat(rows(project, "edge")).containsExactly("[4, 4]");
  }

  @Test
  void autoStopsWalkingADeepChangeAndSaysSo() {
    folder.rules(
        "source edge(a: int, b: int). relation seen(a: int). seen(0). seen(B) :- seen(A), edge(A, B).");
    project.sync();
    project.apply(
        IntStream.range(0, 300).mapToObj(node -> Change.insert("edge", node, node + 1)),
        WriteOptions.of(Strategy.RECOMPUTE));

    RelationReport cut = project.apply(Change.delete("edge", 9, 10)).relation("seen");
    RelationReport mended =
        project
            .apply(Change.insert("edge", 9, 10), Change.delete("edge", 299, 300))
            .relation("seen");

    assertThat(cut).isEqualTo(new RelationReport("seen", Method.RECOMPUTE, 10, 0, 291));
    assertThat(mended).isEqualTo(new RelationReport("seen", Method.RECOMPUTE, 300, 290, 0));
    assertThat(project.verify((relation, change) -> {})).isTrue();
  }

  private String sql(String sql) throws SQLException {
    project.close();
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + path.resolve(".consort/consort.duckdb"));
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      return rows != null && rows.next() ? rows.getString(1) : "";
    } finally {
      project = folder.open();
    }
  }
}
