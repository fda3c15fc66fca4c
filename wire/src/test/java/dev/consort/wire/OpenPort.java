package dev.consort.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Project;
import dev.consort.wire.protocol.Passwords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A synced project with its SQL port open. Closing it fails if the server had a fault. */
final class OpenPort implements AutoCloseable {
  static final String FULL = "full-token";
  static final String READ_ONLY = "read-only-token";
  static final String RULES =
      """
      source item(id: int, name: text, price: decimal(8,2), added: date, seen: timestamp, ok: bool, weight: float).
      source hop(origin: int, target: int).
      relation route(origin: int, target: int).
      route(A, B) :- hop(A, B).
      route(A, C) :- route(A, B), hop(B, C).
      """;
  static final String VIEWS =
      """
      CREATE VIEW total AS SELECT name, count(*) AS n, sum(price) AS price FROM item GROUP BY name;
      COMMENT ON VIEW total IS 'Prices by name';
      COMMENT ON COLUMN total.n IS 'How many';
      """;

  private static final Passwords PASSWORDS = new Passwords(FULL, READ_ONLY);

  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final Project project;
  private final SqlPort port;

  OpenPort(Path folder) throws IOException {
    this(folder, "memory");
  }

  OpenPort(Path folder, String database) throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "database = \"" + database + "\"\n");
    Files.writeString(folder.resolve("main.dl"), RULES);
    Files.writeString(folder.resolve("views.sql"), VIEWS);
    project = Project.open(folder);
    project.sync();
    port = new SqlPort(project, new SqlPortOptions("127.0.0.1", 0, PASSWORDS, null, failures::add));
  }

  Project project() {
    return project;
  }

  int number() {
    return port.port();
  }

  /** Adds a file to the program. */
  void sync(String name, String text) throws IOException {
    Files.writeString(project.folder().resolve(name), text);
    project.sync();
  }

  Connection connect() throws SQLException {
    return connect(FULL, "");
  }

  Connection connect(String password, String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + number() + "/shop?" + options, "ann", password);
  }

  /** Runs a client, which finds the port in libpq's variables, and gives all that it printed. */
  String run(Map<String, String> environment, String... command) throws IOException {
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.directory(project.folder().toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder
        .environment()
        .putAll(
            Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                "" + number(),
                "PGUSER",
                "ann",
                "PGDATABASE",
                "consort",
                "PGPASSWORD",
                FULL,
                "LC_ALL",
                "C.UTF-8"));
    builder.environment().putAll(environment);
    Process client = builder.start();
    client.getOutputStream().close();
    return new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  static String resource(String name) throws IOException {
    try (InputStream text = OpenPort.class.getResourceAsStream(name)) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** What a statement gives, as a text to compare: its rows, its count or its SQLSTATE. */
  static String outcome(Connection connection, String sql, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int at = 0; at < parameters.length; at++) {
        statement.setObject(at + 1, parameters[at]);
      }
      return statement.execute()
          ? rows(statement.getResultSet()).toString()
          : "count " + statement.getUpdateCount();
    } catch (SQLException failure) {
      return "error " + failure.getSQLState();
    }
  }

  static List<List<String>> rows(ResultSet result, String... columns) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int at = 1; columns.length == 0 && at <= result.getMetaData().getColumnCount(); at++) {
        row.add(
            result.getObject(at) instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : result.getString(at));
      }
      for (String column : columns) {
        row.add(result.getString(column));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void close() {
    port.close();
    project.close();
    failures.forEach(Throwable::printStackTrace);
    assertThat(failures).as("faults of the server").isEmpty();
  }
}
