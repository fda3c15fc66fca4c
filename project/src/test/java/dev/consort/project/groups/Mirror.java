package dev.consort.project.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A project and a PostgreSQL session with the same tables. Text in braces in a view is for
 * PostgreSQL alone, and spells out how Consort breaks ties.
 */
final class Mirror implements AutoCloseable {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  final Project project;
  private final Connection oracle;
  private final Map<String, String> views = new LinkedHashMap<>();
  private final Map<String, List<List<Object>>> tables = new LinkedHashMap<>();

  /** Sources are written as in {@code t(x: int)}, and views as {@code name: SELECT …;}. */
  Mirror(Path folder, String database, List<String> sources, String definitions)
      throws IOException, SQLException {
    oracle = PostgresCluster.shared().connect("postgres");
    try (Statement statement = oracle.createStatement()) {
      for (String source : sources) {
        statement.execute(
            "CREATE TEMP TABLE " + source.replace(": int", ": bigint").replace(":", ""));
        tables.put(source.substring(0, source.indexOf('(')), new ArrayList<>());
      }
    }
    StringBuilder sql = new StringBuilder();
    for (String definition : definitions.strip().split(";\\s*", 0)) {
      String[] parts = definition.split(":", 2);
      views.put(parts[0], parts[1].replaceAll("[{}]", ""));
      sql.append(
          "CREATE VIEW %s AS %s;\n".formatted(parts[0], parts[1].replaceAll("\\{[^}]*}", "")));
    }
    Files.writeString(folder.resolve("views.sql"), sql);
    Files.writeString(
        folder.resolve("sources.dl"),
        sources.stream().map(source -> "source " + source + ".\n").collect(Collectors.joining()));
    String schema = "groups_" + UUID.randomUUID().toString().replace("-", "");
    project = Project.open(folder, Settings.DEFAULT.with(database, schema));
    project.sync();
  }

  List<List<Object>> rows(String table) {
    return List.copyOf(tables.get(table));
  }

  /** Applies changes incrementally, and compares every view. */
  Report check(Change... changes) throws SQLException {
    return check(List.of(changes));
  }

  Report check(List<Change> changes) throws SQLException {
    Report report = apply(changes);
    compare();
    return report;
  }

  Report apply(List<Change> changes) {
    for (Change change : changes) {
      List<List<Object>> rows = tables.get(change.relation());
      assertThat(change.weight() > 0 ? rows.add(change.row()) : rows.remove(change.row())).isTrue();
    }
    Report report = project.apply(changes.stream(), INCREMENTAL);
    assertThat(report.relations()).noneMatch(each -> each.strategy() == Method.RECOMPUTE);
    return report;
  }

  /** Asserts that building from scratch gives what has been maintained. */
  void verify() {
    List<Change> differences = new ArrayList<>();
    boolean agrees = project.verify((relation, change) -> differences.add(change));
    assertThat(differences).isEmpty();
    assertThat(agrees).isTrue();
  }

  List<List<Object>> view(String name) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows(name);
    }
  }

  void compare() throws SQLException {
    for (String table : tables.keySet()) {
      copy(table);
    }
    try (Snapshot snapshot = project.snapshot()) {
      for (String view : views.keySet()) {
        List<List<Object>> missing = expected(view);
        List<List<Object>> extra = new ArrayList<>();
        for (List<Object> row : snapshot.rows(view)) {
          missing.stream()
              .filter(other -> agree(row, other))
              .findFirst()
              .ifPresentOrElse(missing::remove, () -> extra.add(row));
        }
        assertThat(extra).as("%s, over %s", view, tables).isEqualTo(missing);
      }
    }
  }

  private void copy(String table) throws SQLException {
    try (Statement statement = oracle.createStatement()) {
      statement.execute("DELETE FROM " + table);
    }
    List<List<Object>> rows = tables.get(table);
    if (rows.isEmpty()) {
      return;
    }
    String values = String.join(", ", Collections.nCopies(rows.get(0).size(), "?"));
    try (PreparedStatement insert =
        oracle.prepareStatement("INSERT INTO " + table + " VALUES (" + values + ")")) {
      for (List<Object> row : rows) {
        for (int column = 0; column < row.size(); column++) {
          insert.setObject(column + 1, row.get(column));
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private List<List<Object>> expected(String view) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = oracle.createStatement();
        ResultSet results = statement.executeQuery(views.get(view))) {
      while (results.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          Object value = results.getObject(column);
          row.add(value instanceof Number || value == null ? value : results.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static boolean agree(List<Object> actual, List<Object> expected) {
    for (int column = 0; column < actual.size(); column++) {
      if (!agree(actual.get(column), expected.get(column))) {
        return false;
      }
    }
    return true;
  }

  /** Floats agree up to rounding, and decimals in every digit that both sides give. */
  private static boolean agree(Object actual, Object expected) {
    if (actual == null || expected == null) {
      return actual == null && expected == null;
    }
    if (actual instanceof Double number) {
      double other = ((Number) expected).doubleValue();
      return number.equals(other + 0.0)
          || Math.abs(number - other) < 1e-9 * Math.max(1e-3, Math.abs(number));
    }
    if (actual instanceof Number) {
      BigDecimal ours = new BigDecimal(actual.toString());
      BigDecimal theirs = new BigDecimal(expected.toString());
      int scale = ours.scale() < 16 ? 38 : Math.min(ours.scale(), theirs.scale());
      BigDecimal rounded = ours.setScale(scale, RoundingMode.HALF_UP);
      return rounded.compareTo(theirs.setScale(scale, RoundingMode.HALF_UP)) == 0;
    }
    return expected.equals(
        actual instanceof Boolean truth ? (truth ? "t" : "f") : actual.toString());
  }

  @Override
  public void close() throws SQLException {
    project.close();
    oracle.close();
  }
}
