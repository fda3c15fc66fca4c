package dev.consort.engine.replication;

import dev.consort.engine.postgres.PostgresProblems;
import dev.consort.engine.postgres.PostgresUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A connection beside a source's snapshot, on which each statement sees the present and commits by
 * itself. It connects when it is first used, and again after a failure.
 */
public final class SideSession implements AutoCloseable {
  private static final Map<String, String> DRIVER_OPTIONS =
      Map.of(
          "stringtype", "unspecified",
          "binaryTransfer", "false",
          "prepareThreshold", "1",
          "socketTimeout", "90",
          "assumeMinServerVersion", "14");

  /**
   * A commit waits for the disk, which a stream needs, and for no standby. The catalogs are asked
   * for a few rows before each version, by a plan that is kept however much they grow.
   */
  private static final String SETTINGS =
      """
      SET jit = off; SET enable_seqscan = off; SET enable_bitmapscan = off; SET synchronous_commit = local; SET lock_timeout = '60s';
      SET statement_timeout = 0; SET default_transaction_isolation = 'read committed'""";

  private volatile PostgresUrl url;
  private @Nullable Connection connection;

  public SideSession(PostgresUrl url) {
    this.url = url;
  }

  public PostgresUrl url() {
    return url;
  }

  /** Has later connections use this URL, whose password may be newer. */
  public SideSession at(PostgresUrl latest) {
    url = latest;
    return this;
  }

  /** A query's first row as text, null being the empty text. It is empty if there is none. */
  public synchronized List<String> row(String query, String... parameters) {
    try (PreparedStatement statement = connected().prepareStatement(query)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<String> row = new ArrayList<>();
      try (ResultSet results = statement.executeQuery()) {
        int width = results.next() ? results.getMetaData().getColumnCount() : 0;
        while (row.size() < width) {
          row.add(Objects.requireNonNullElse(results.getString(row.size() + 1), ""));
        }
      }
      return row;
    } catch (SQLException failure) {
      close();
      throw PostgresProblems.running(failure, url);
    }
  }

  @Override
  public synchronized void close() {
    if (connection != null) {
      closeQuietly(connection);
      connection = null;
    }
  }

  static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // Nothing was left to commit on it.
    }
  }

  private Connection connected() throws SQLException {
    if (connection == null) {
      try {
        connection = url.connect(DRIVER_OPTIONS);
      } catch (SQLException failure) {
        throw PostgresProblems.connecting(failure, url);
      }
      try (var statement = connection.createStatement()) {
        statement.execute(SETTINGS);
      }
    }
    return connection;
  }
}
