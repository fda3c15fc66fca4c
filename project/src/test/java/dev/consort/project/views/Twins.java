package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Column;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.postgresql.PGConnection;

/** A project and a PostgreSQL database that are given the same tables, views and changes. */
final class Twins implements AutoCloseable {
  /** Moves numbers off the round values at which the last bit would decide their rounding. */
  private static final BigDecimal NUDGE = new BigDecimal("1.234567e-9");

  private final Project project;
  private final Connection oracle;
  private final Map<String, Map<List<Object>, Long>> tables = new HashMap<>();
  private final Set<String> unchanged = new TreeSet<>();
  private final List<Relation> views;

  /** Starts from empty sources, which are declared as in a {@code .dl} file. */
  Twins(Path folder, String databaseUrl, String sources, String definitions)
      throws IOException, SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    oracle = cluster.connect(cluster.createDatabase());
    execute("SET jit = off; SET search_path = public, mart");
    execute(
        sources
            .replace("source ", "CREATE TABLE ")
            .replaceAll(": int\\b", " bigint")
            .replace(":", "")
            .replace(").", ");"));
    execute(definitions);
    Files.writeString(folder.resolve("sources.dl"), sources);
    Files.writeString(folder.resolve("views.sql"), definitions);
    project = Project.open(folder, Settings.DEFAULT.with(databaseUrl, null));
    project.sync();
    views =
        project.program().relations().stream()
            .filter(it -> it.kind() == Relation.Kind.VIEW)
            .toList();
    views.forEach(view -> unchanged.add(view.name()));
  }

  /**
   * For tests of the compiler, the quickest engine. {@code -Dviews.engine} may name {@code
   * embedded} or {@code postgres} instead.
   */
  static String anyDatabase() throws SQLException {
    return switch (System.getProperty("views.engine", "memory")) {
      case "embedded" -> "";
      case "postgres" -> PostgresCluster.shared().url(PostgresCluster.shared().createDatabase());
      default -> "memory";
    };
  }

  /** Makes a change on both sides, never by rebuilding, and compares every view. */
  void change(List<Change> changes) throws IOException, SQLException {
    Report report = load(changes, Strategy.INCREMENTAL);
    assertThat(report.relations()).map(RelationReport::strategy).doesNotContain(Method.RECOMPUTE);
    report.relations().stream()
        .filter(relation -> relation.inserted() + relation.deleted() > 0)
        .forEach(relation -> unchanged.remove(relation.name()));
    compare();
  }

  Report load(List<Change> changes, Strategy strategy) throws IOException, SQLException {
    for (Change change : changes) {
      tables
          .computeIfAbsent(change.relation(), name -> new LinkedHashMap<>())
          .merge(change.row(), change.weight(), (a, b) -> a + b == 0 ? null : a + b);
    }
    for (String table : changes.stream().map(Change::relation).distinct().toList()) {
      StringBuilder lines = new StringBuilder();
      tables.get(table).forEach((row, copies) -> lines.append(line(row).repeat(copies.intValue())));
      execute("TRUNCATE " + table);
      oracle
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + table + " FROM STDIN", new StringReader(lines.toString()));
      execute("ANALYZE " + table);
    }
    return project.apply(changes.stream(), WriteOptions.of(strategy));
  }

  void compare() throws SQLException {
    SoftAssertions softly = new SoftAssertions();
    try (Snapshot snapshot = project.snapshot()) {
      for (Relation view : views) {
        List<String> expected = ask("SELECT * FROM \"" + view.name() + "\"");
        List<String> actual = lines(view.columns(), snapshot.rows(view.name()));
        softly
            .assertThat(actual.stream().sorted().toList())
            .as("%s at version %d", view.name(), snapshot.version())
            .isEqualTo(expected.stream().sorted().toList());
      }
    }
    softly.assertAll();
  }

  /** Compares the rows of a query, and their order. */
  void compareQuery(String sql) throws SQLException {
    try (Answer answer = project.query(sql)) {
      assertThat(lines(answer.columns(), answer.rows())).as(sql).isEqualTo(ask(sql));
    }
  }

  /** Checks that a build from scratch gives what has been maintained. */
  void verify() {
    List<Change> differences = new ArrayList<>();
    project.verify((relation, difference) -> differences.add(difference));
    assertThat(differences).isEmpty();
  }

  /** The views that no change has reached, so that nothing is known of their maintenance. */
  Set<String> unchangedViews() {
    return unchanged;
  }

  Program program() {
    return project.program();
  }

  /** Whether PostgreSQL answers a query without an error. */
  boolean isAnswered(String query) {
    try {
      execute(query);
      return true;
    } catch (SQLException refusal) {
      return false;
    }
  }

  /** PostgreSQL's functions and views, as it prints them. */
  String printed() throws SQLException {
    String definitions =
        """
        SELECT string_agg(definition, E'\\n') FROM (
          SELECT pg_get_functiondef(oid) || ';' FROM pg_proc WHERE oid >= 16384
          UNION ALL
          SELECT format('CREATE VIEW %I."%s" AS %s', schemaname, viewname, definition)
          FROM pg_views WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
        ) printed (definition)""";
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(definitions)) {
      result.next();
      return result.getString(1);
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = oracle.createStatement()) {
      // The driver tells no statements apart once it has seen BEGIN ATOMIC.
      for (String part : sql.split("(?<=; END;)", -1)) {
        statement.execute(part);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    project.close();
    oracle.close();
  }

  private List<String> ask(String sql) throws SQLException {
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        names.add(result.getMetaData().getColumnLabel(i));
      }
      List<String> lines = new ArrayList<>(List.of("columns " + names));
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= names.size(); i++) {
          row.add(result.getObject(i));
        }
        lines.add(comparable(row));
      }
      return lines;
    }
  }

  private static List<String> lines(List<Column> columns, List<List<Object>> rows) {
    List<String> lines = new ArrayList<>();
    lines.add("columns " + columns.stream().map(Column::name).toList());
    rows.forEach(row -> lines.add(comparable(row)));
    return lines;
  }

  private static String comparable(List<Object> row) {
    return row.stream().map(Twins::comparable).collect(Collectors.joining(" ", "(", ")"));
  }

  private static String comparable(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      BigDecimal nudged = new BigDecimal(number.toString()).add(NUDGE);
      return nudged.setScale(7, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString();
    }
    Object plain = value instanceof Timestamp time ? time.toLocalDateTime() : value;
    return plain instanceof String ? "'" + plain + "'" : String.valueOf(plain);
  }

  private static String line(List<Object> row) {
    return row.stream()
        .map(value -> value == null ? "\\N" : value.toString())
        .collect(Collectors.joining("\t", "", "\n"));
  }
}
