package dev.consort.project.views;

import dev.consort.project.Change;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of SQLite's sqllogictest whose statements all come before its queries.
 *
 * @param sources its tables, as a {@code .dl} file declares them
 * @param queries those meant for PostgreSQL, each with its number of columns
 */
record LogicScript(String sources, List<Change> rows, Map<String, Integer> queries) {
  private static final Pattern QUERY =
      Pattern.compile("(?ms)^query (\\w+)[^\n]*\n(.*?)(^----|\\z)");
  private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+)");
  private static final Pattern FOR_OTHERS =
      Pattern.compile("(?m)^(skipif postgresql|onlyif (?!postgresql))");

  static LogicScript read(String name) throws IOException, SQLException {
    String text;
    try (InputStream file = LogicScript.class.getResourceAsStream("/test/" + name + ".test")) {
      text = new String(Objects.requireNonNull(file, name).readAllBytes(), StandardCharsets.UTF_8);
    }
    StringJoiner statements = new StringJoiner(";\n");
    Map<String, Integer> queries = new LinkedHashMap<>();
    for (String entry : text.replace("\r", "").split("\n\n", -1)) {
      Matcher query = QUERY.matcher(entry);
      if (entry.startsWith("statement ok\n") && !entry.contains(" INDEX ")) {
        statements.add(entry.substring("statement ok\n".length()));
      } else if (query.find() && !FOR_OTHERS.matcher(entry).find()) {
        queries.put(query.group(2).strip(), query.group(1).length());
      }
    }
    return withTables(statements.toString(), queries);
  }

  /** PostgreSQL runs the statements, and the tables are read back from it. */
  private static LogicScript withTables(String statements, Map<String, Integer> queries)
      throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    StringBuilder sources = new StringBuilder();
    List<Change> rows = new ArrayList<>();
    try (Connection connection = cluster.connect(cluster.createDatabase());
        Statement statement = connection.createStatement()) {
      statement.execute(statements);
      for (String table : TABLE.matcher(statements).results().map(it -> it.group(1)).toList()) {
        try (ResultSet result = statement.executeQuery("TABLE " + table)) {
          sources.append(declaration(table, result.getMetaData()));
          while (result.next()) {
            Object[] row = new Object[result.getMetaData().getColumnCount()];
            for (int i = 0; i < row.length; i++) {
              row[i] = result.getObject(i + 1);
            }
            rows.add(Change.insert(table, row));
          }
        }
      }
    }
    return new LogicScript(sources.toString(), rows, queries);
  }

  private static String declaration(String table, ResultSetMetaData columns) throws SQLException {
    StringJoiner declaration = new StringJoiner(", ", "source " + table + "(", ").\n");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i).replace("int4", "integer");
      declaration.add(columns.getColumnName(i) + ": " + type);
    }
    return declaration.toString();
  }
}
