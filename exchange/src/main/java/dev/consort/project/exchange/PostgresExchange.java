package dev.consort.project.exchange;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.TablePrivileges;
import dev.consort.engine.sql.TableNames;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A schema per peer, owned by whoever published first, with one table of its files in pieces. */
final class PostgresExchange implements Exchange {
  private static final int PIECE_BYTES = 1 << 20;
  private static final int LONGEST_NAME_BYTES = 63;
  private static final String UNIQUE_VIOLATION = "23505";
  private static final String INSUFFICIENT_PRIVILEGE = "42501";

  /** Each name in an array with its role's id, which is null if there is no such role. */
  private static final String ROLES =
      """
      SELECT name, CASE lower(name) WHEN 'public' THEN 0
        ELSE CAST(pg_catalog.to_regrole(quote_ident(name)) AS oid) END AS id
      FROM unnest(CAST(? AS text[])) name""";

  private final PostgresUrl url;
  private final List<String> readers;
  private final Connection connection;

  PostgresExchange(PostgresUrl url, List<String> readers) {
    this.url = url;
    this.readers = readers;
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
      if (INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
        throw Problem.of(
                Problem.Category.DATABASE,
                "%s may not read what `%s` publishes".formatted(url, peer))
            .withHelp("`%s` must add this role to `exchange_readers`, and publish".formatted(peer))
            .exception();
      }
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
  public void admitReaders(String peer) {
    try {
      // A mistaken name keeps nobody in who should be out.
      grantToReaders(peer);
      connection.commit();
      List<String> unknown =
          column("SELECT name FROM (" + ROLES + ") r WHERE id IS NULL", readerNames());
      if (!unknown.isEmpty()) {
        throw Problem.of(
                Problem.Category.SETTINGS,
                "`exchange_readers` names `%s`, which is no role at %s"
                    .formatted(unknown.get(0), url))
            .at(Place.of(Settings.FILE))
            .withHelp("write each name as psql's \\du shows it")
            .exception();
      }
    } catch (SQLException e) {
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
    }
    grantToReaders(peer);
  }

  private void grantToReaders(String peer) throws SQLException {
    String query =
        TablePrivileges.corrections(
            "SELECT CAST(pg_catalog.to_regclass(?) AS oid)",
            "SELECT DISTINCT id FROM (" + ROLES + ") r WHERE id IS NOT NULL");
    try (Statement statement = connection.createStatement()) {
      for (String correction : column(query, table(peer), readerNames())) {
        statement.execute(correction);
      }
    }
  }

  private Array readerNames() throws SQLException {
    return connection.createArrayOf("text", readers.toArray());
  }

  private boolean exists(String lookup, String name) throws SQLException {
    return !column("SELECT 1 WHERE pg_catalog." + lookup + "(?) IS NOT NULL", name).isEmpty();
  }

  private List<String> column(String query, Object... parameters) throws SQLException {
    try (PreparedStatement select = connection.prepareStatement(query)) {
      for (int index = 0; index < parameters.length; index++) {
        select.setObject(index + 1, parameters[index]);
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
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
