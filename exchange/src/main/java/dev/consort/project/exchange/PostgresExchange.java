package dev.consort.project.exchange;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.sql.TableNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A schema per peer, owned by whoever published first, with one table of its files in pieces. */
final class PostgresExchange implements Exchange {
  private static final int PIECE_BYTES = 1 << 20;
  private static final int LONGEST_NAME_BYTES = 63;
  private static final String UNIQUE_VIOLATION = "23505";

  private final PostgresUrl url;
  private final Connection connection;

  PostgresExchange(PostgresUrl url) {
    this.url = url;
    try {
      connection = url.connect(Map.of());
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public long latest(String peer) {
    try {
      if (!exists("to_regclass", table(peer))) {
        return 0;
      }
      try (Statement statement = connection.createStatement();
          ResultSet result =
              statement.executeQuery("SELECT max(publication) FROM " + table(peer))) {
        result.next();
        return result.getLong(1);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean fetch(String peer, long number, String name, long mostBytes, Path target)
      throws IOException {
    String sql =
        "SELECT substr(bytes, 1, %d) FROM %s WHERE publication = ? AND name = ? ORDER BY piece"
            .formatted(PIECE_BYTES, table(peer));
    try (PreparedStatement select = connection.prepareStatement(sql);
        OutputStream file = Files.newOutputStream(target)) {
      select.setLong(1, number);
      select.setString(2, name);
      select.setFetchSize(8);
      boolean found = false;
      long size = 0;
      try (ResultSet pieces = select.executeQuery()) {
        while (size <= mostBytes && pieces.next()) {
          byte[] piece = Objects.requireNonNullElse(pieces.getBytes(1), new byte[0]);
          file.write(piece);
          size += piece.length;
          found = true;
        }
      }
      return found && size <= mostBytes;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean add(String peer, long number, List<Path> files) throws IOException {
    try {
      create(peer);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO " + table(peer) + " VALUES (?, ?, ?, ?)")) {
        insert.setLong(1, number);
        for (Path file : files) {
          insert(insert, file);
        }
      }
      connection.commit();
      return true;
    } catch (SQLException e) {
      if (UNIQUE_VIOLATION.equals(e.getSQLState())) {
        return false;
      }
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static void insert(PreparedStatement insert, Path file) throws SQLException, IOException {
    insert.setString(2, file.getFileName().toString());
    try (InputStream bytes = Files.newInputStream(file)) {
      byte[] piece;
      int index = 0;
      do {
        piece = bytes.readNBytes(PIECE_BYTES);
        insert.setInt(3, index++);
        insert.setBytes(4, piece);
        insert.executeUpdate();
      } while (piece.length == PIECE_BYTES);
    }
  }

  private void create(String peer) throws SQLException {
    if (exists("to_regclass", table(peer))) {
      return;
    }
    try (Statement statement = connection.createStatement()) {
      if (!exists("to_regnamespace", schema(peer))) {
        statement.execute("CREATE SCHEMA " + schema(peer));
      }
      statement.execute(
          "CREATE TABLE "
              + table(peer)
              + " (publication bigint, name text, piece int, bytes bytea NOT NULL, PRIMARY KEY (publication, name, piece))");
      statement.execute("GRANT USAGE ON SCHEMA " + schema(peer) + " TO PUBLIC");
      statement.execute("GRANT SELECT ON " + table(peer) + " TO PUBLIC");
    }
  }

  private boolean exists(String lookup, String name) throws SQLException {
    try (PreparedStatement select =
        connection.prepareStatement("SELECT pg_catalog." + lookup + "(?) IS NOT NULL")) {
      select.setString(1, name);
      try (ResultSet result = select.executeQuery()) {
        return result.next() && result.getBoolean(1);
      }
    }
  }

  private static String table(String peer) {
    return schema(peer) + ".file";
  }

  private static String schema(String peer) {
    String name = "exchange_" + peer;
    if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
      throw Problem.of(
              Problem.Category.LIMIT,
              "the name `" + peer + "` is too long for an exchange in PostgreSQL")
          .exception();
    }
    return TableNames.quote(name);
  }

  private ConsortException failure(SQLException cause) {
    String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return Problem.of(
            Problem.Category.DATABASE, "cannot use the exchange at " + url + ": " + message)
        .exception();
  }
}
