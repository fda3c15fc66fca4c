package dev.consort.project.postgres;

import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database of its own, and a project in it whose role owns its schema and nothing else. */
final class Server implements AutoCloseable {
  static final String PASSWORD = "p@ss/word";

  final PostgresCluster cluster = PostgresCluster.shared();
  final String database;
  final String role;
  private final Path folder;
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Connection admin;

  Server(Path folder) throws SQLException {
    this.folder = folder;
    database = cluster.createDatabase();
    role = database + "_owner";
    admin = connect();
    sql("CREATE ROLE " + role + " LOGIN PASSWORD '" + PASSWORD + "'");
    sql("CREATE SCHEMA consort AUTHORIZATION " + role);
  }

  String url() {
    return url(role + ":p%40ss%2Fword", database);
  }

  String url(String credentials, String name) {
    return "postgresql://" + credentials + "@127.0.0.1:" + cluster.port() + "/" + name;
  }

  Server write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
    return this;
  }

  Project open() {
    return open(Settings.DEFAULT.with(url(), null));
  }

  Project open(Settings settings) {
    Project project = Project.open(folder, settings);
    opened.add(project);
    return project;
  }

  /** Another connection as the superuser. */
  Connection connect() throws SQLException {
    Connection connection = cluster.connect(database);
    opened.add(connection);
    return connection;
  }

  List<String> sql(String sql) {
    return sql(admin, sql);
  }

  /** The first column of what a statement gives. */
  static List<String> sql(Connection connection, String sql) {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }
}
