package dev.consort.benchmarks.capture;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.postgresql.PGConnection;

/** An application's table with only a primary key. Rows come at one end and go at the other. */
final class SalesTable {
  private static final String ROWS =
      " SELECT n, n % 1000, n % 9973 / 100.0, 'note ' || n FROM generate_series(?, ?) n";

  private final Connection connection;
  private final String name;
  private long first;
  private long next;

  SalesTable(Connection connection, String name, boolean isPartitioned) throws SQLException {
    this.connection = connection;
    this.name = name;
    execute(
        "CREATE TABLE %s (id bigint PRIMARY KEY, store int, amount numeric(12,2), note text) %s"
            .formatted(name, isPartitioned ? "PARTITION BY HASH (id)" : ""));
    for (int part = 0; isPartitioned && part < 4; part++) {
      execute(
          "CREATE TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES WITH (MODULUS 4, REMAINDER %2$s)"
              .formatted(name, part));
    }
  }

  String declaration(String options) {
    return "source %1$s(id: int, store: int, amount: decimal(12,2), note: text) from table \"public.%1$s\" %2$s.\n"
        .formatted(name, options);
  }

  void insert(int rows, int statements) throws SQLException {
    next = write("INSERT INTO " + name + ROWS, next, rows, statements);
  }

  void update(int rows, int statements) throws SQLException {
    write(
        "UPDATE " + name + " SET amount = amount + 1 WHERE id BETWEEN ? AND ?",
        next - (long) rows * statements,
        rows,
        statements);
  }

  void delete(int rows, int statements) throws SQLException {
    first = write("DELETE FROM " + name + " WHERE id BETWEEN ? AND ?", first, rows, statements);
  }

  /** Gives the load of new rows, whose text is made beforehand. */
  Load prepareCopy(int rows) {
    String lines =
        LongStream.range(next, next + rows)
            .mapToObj(id -> id + "\t" + id % 1000 + "\t12.50\tnote " + id + "\n")
            .collect(Collectors.joining());
    next += rows;
    return () ->
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + name + " FROM STDIN", new StringReader(lines));
  }

  interface Load {
    void run() throws SQLException, IOException;
  }

  String total() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet sum = statement.executeQuery("SELECT sum(amount) FROM " + name)) {
      sum.next();
      return sum.getString(1);
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private long write(String sql, long start, int rows, int statements) throws SQLException {
    long end = start + (long) rows * statements;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (long id = start; id < end; id += rows) {
        statement.setLong(1, id);
        statement.setLong(2, id + rows - 1);
        if (statement.executeUpdate() != rows) {
          throw new IllegalStateException("too few rows for " + sql);
        }
      }
    }
    return end;
  }
}
