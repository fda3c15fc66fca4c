package dev.consort.server.routing;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection, which prepares each statement once. One thread uses it at a time. */
final class Sql implements AutoCloseable {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Gives the number of rows changed. */
  int update(String statement, @Nullable Object... values) throws SQLException {
    return bind(statement, values).executeUpdate();
  }

  /** The caller closes the rows. */
  ResultSet query(String statement, @Nullable Object... values) throws SQLException {
    return bind(statement, values).executeQuery();
  }

  <T> List<T> list(RowReader<T> reader, String statement, @Nullable Object... values)
      throws SQLException {
    List<T> read = new ArrayList<>();
    try (ResultSet rows = query(statement, values)) {
      while (rows.next()) {
        read.add(reader.read(rows));
      }
    }
    return read;
  }

  <T> Optional<T> first(RowReader<T> reader, String statement, @Nullable Object... values)
      throws SQLException {
    return list(reader, statement, values).stream().findFirst();
  }

  long number(String statement, @Nullable Object... values) throws SQLException {
    return first(row -> row.getLong(1), statement, values).orElseThrow();
  }

  /** Rolls back after a failure. The driver spoils a statement that fails, so none is kept. */
  void recover(Throwable failure) {
    List<PreparedStatement> statements = List.copyOf(prepared.values());
    prepared.clear();
    try (Statement rollback = connection.createStatement()) {
      for (PreparedStatement statement : statements) {
        statement.close();
      }
      rollback.execute("ROLLBACK");
    } catch (SQLException noTransaction) {
      failure.addSuppressed(noTransaction);
    }
  }

  private PreparedStatement bind(String text, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared.get(text);
    if (statement == null) {
      statement = connection.prepareStatement(text);
      prepared.put(text, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
