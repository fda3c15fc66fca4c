package dev.consort.project.views;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.values.Domain;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;

/**
 * A PostgreSQL database with the tables and views of {@code types/}, and projects that must print
 * the same text for every value.
 */
final class TypedTwins implements AutoCloseable {
  static final String ENUM = "CREATE TYPE mood AS ENUM ('sad', 'it''s @1 ok', 'happy');\n";

  /** By table, each column with its type and the texts of its values. */
  private final Map<String, List<String[]>> tables = new LinkedHashMap<>();

  private final Map<String, String> views = new LinkedHashMap<>();
  private final Map<String, List<List<String>>> rows = new HashMap<>();
  private final Connection oracle;
  private final String url;
  private final String zone;

  TypedTwins(String zone) throws IOException, SQLException {
    this.zone = zone;
    for (String line : lines("columns.txt")) {
      String[] parts = line.split("; ", 4);
      tables.computeIfAbsent(parts[0], table -> new ArrayList<>()).add(parts);
    }
    String only = System.getProperty("views", "");
    for (String line : lines("views.txt")) {
      if (line.contains(only)) {
        views.put("v" + views.size(), line);
      }
    }
    PostgresCluster cluster = PostgresCluster.shared();
    String database = cluster.createDatabase();
    url = cluster.url(database);
    oracle = cluster.connect(database);
    execute("SET jit = off; SET TimeZone = '" + zone + "';" + ENUM);
    for (String table : tables.keySet()) {
      execute("CREATE TABLE %s (%s)".formatted(table, columns(table, " ")));
      rows.put(table, new ArrayList<>());
    }
  }

  String url() {
    return url;
  }

  /** A project whose sources are kept, or else take their columns and rows from the tables. */
  Project project(Path folder, String database, boolean readsTables) throws IOException {
    var sources = new StringBuilder();
    for (String table : tables.keySet()) {
      sources.append(
          readsTables
              ? "source %1$s from table \"public.%1$s\"%2$s.\n"
                  .formatted(
                      table, database.equals(url) ? "" : " with (database = \"" + url + "\")")
              : "source %s(%s).\n".formatted(table, columns(table, ": ")));
    }
    var sql = new StringBuilder(ENUM);
    views.forEach((name, query) -> sql.append("CREATE VIEW " + name + " AS " + query + ";\n"));
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("sources.dl"), sources);
    Files.writeString(folder.resolve("views.sql"), sql);
    Files.writeString(
        folder.resolve("consort.toml"), "time_zone = \"" + zone + "\"\ncollation = \"C\"\n");
    Project project = Project.open(folder, Settings.read(folder).with(database, null));
    project.sync();
    return project;
  }

  /** Deletes some rows of each table and inserts others, and gives the same as changes. */
  List<Change> change(Random random, int inserted) throws SQLException {
    List<Change> changes = new ArrayList<>();
    for (String table : tables.keySet()) {
      List<List<String>> present = rows.get(table);
      for (int left = present.size() / 3; left > 0; left--) {
        changes.add(change(table, -1, present.remove(random.nextInt(present.size()))));
      }
      for (int added = 0; added < inserted; added++) {
        List<String> row = new ArrayList<>();
        for (String[] column : tables.get(table)) {
          String[] texts = column[3].replace("⏎", "\n").split(" \\| ", -1);
          int pick = random.nextInt(texts.length + 1);
          row.add(
              column[1].equals("id")
                  ? String.valueOf(random.nextInt(1 << 30))
                  : pick == texts.length ? null : texts[pick]);
        }
        present.add(row);
        changes.add(change(table, 1, row));
      }
      refill(table);
    }
    return changes;
  }

  private Change change(String table, long weight, List<String> row) {
    List<Object> values = new ArrayList<>();
    TypeNames names = new TypeNames(zone, Map.of("mood", Type.TEXT));
    for (String[] column : tables.get(table)) {
      String text = row.get(values.size());
      Type type = names.column("", column[2]).orElseThrow().type();
      values.add(text == null ? null : Domain.of(type).parse(text));
    }
    return new Change(table, weight, values, Place.NOWHERE);
  }

  private void refill(String table) throws SQLException {
    execute("DELETE FROM " + table);
    String values =
        tables.get(table).stream()
            .map(it -> "CAST(CAST(? AS text) AS " + it[2] + ")")
            .collect(Collectors.joining(", "));
    try (PreparedStatement insert =
        oracle.prepareStatement("INSERT INTO " + table + " VALUES (" + values + ")")) {
      for (List<String> row : rows.get(table)) {
        for (int column = 0; column < row.size(); column++) {
          insert.setString(column + 1, row.get(column));
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  /**
   * Replaces the views by some queries, as written and as PostgreSQL prints them. For each
   * spelling, it gives the written one.
   */
  Map<String, String> useInBothSpellings(Collection<String> queries) throws SQLException {
    Map<String, String> written = new LinkedHashMap<>();
    for (String query : queries) {
      execute("DROP VIEW IF EXISTS printed; CREATE VIEW printed AS " + query);
      written.put(query, query);
      written.put(ask("SELECT rtrim(pg_get_viewdef('printed'), ';')").get(1), query);
    }
    views.clear();
    written.keySet().forEach(query -> views.put("v" + views.size(), query));
    return written;
  }

  /** Adds PostgreSQL's answer to some others, and says whether it has one. */
  boolean adds(String query, List<List<String>> answers) {
    try {
      return answers.add(ask(query));
    } catch (SQLException refusal) {
      return false;
    }
  }

  void compare(Project project) throws SQLException {
    Map<String, List<String>> answers = new HashMap<>();
    for (String query : views.values()) {
      answers.put(query, ask(query));
    }
    compare(project, answers::get);
  }

  void compare(Project project, java.util.function.Function<String, List<String>> answers) {
    var softly = new SoftAssertions();
    try (Snapshot snapshot = project.snapshot()) {
      for (Map.Entry<String, String> view : views.entrySet()) {
        List<Column> columns = project.program().relation(view.getKey()).orElseThrow().columns();
        List<String> missing = new ArrayList<>(answers.apply(view.getValue()));
        List<String> extra = new ArrayList<>();
        for (String line : printed(columns, snapshot.rows(view.getKey()))) {
          if (!missing.remove(line)) {
            extra.add(line);
          }
        }
        if (!extra.isEmpty() || !missing.isEmpty()) {
          softly.fail("%s%n  has   %s%n  lacks %s", view.getValue(), few(extra), few(missing));
        }
      }
    }
    softly.assertAll();
  }

  private static List<String> few(List<String> lines) {
    return lines.stream().sorted().limit(2).toList();
  }

  /** The names of the columns, and then the rows. */
  static List<String> printed(List<Column> columns, List<List<Object>> rows) {
    List<String> lines =
        new ArrayList<>(
            List.of(columns.stream().map(Column::name).collect(Collectors.joining(" | "))));
    for (List<Object> row : rows) {
      var line = new StringJoiner(" | ");
      for (int column = 0; column < row.size(); column++) {
        Object value = row.get(column);
        String text = value == null ? "∅" : Domain.of(columns.get(column).type()).print(value);
        line.add(value instanceof Boolean ? text.substring(0, 1) : text);
      }
      lines.add(line.toString());
    }
    return lines;
  }

  /** The same from PostgreSQL. */
  List<String> ask(String query) throws SQLException {
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int width = result.getMetaData().getColumnCount();
      var names = new StringJoiner(" | ");
      for (int column = 1; column <= width; column++) {
        names.add(result.getMetaData().getColumnLabel(column));
      }
      List<String> lines = new ArrayList<>(List.of(names.toString()));
      while (result.next()) {
        var line = new StringJoiner(" | ");
        for (int column = 1; column <= width; column++) {
          line.add(Objects.toString(result.getString(column), "∅"));
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = oracle.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    oracle.close();
  }

  private String columns(String table, String between) {
    return tables.get(table).stream()
        .map(it -> it[1] + between + it[2])
        .collect(Collectors.joining(", "));
  }

  static List<String> lines(String resource) throws IOException {
    try (InputStream in = TypedTwins.class.getResourceAsStream("/types/" + resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    }
  }
}
