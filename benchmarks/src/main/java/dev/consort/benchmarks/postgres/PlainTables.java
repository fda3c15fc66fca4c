package dev.consort.benchmarks.postgres;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** The sales as ordinary tables with primary keys, written to in the quickest ways JDBC has. */
final class PlainTables implements Rival {
  private static final int ROWS_PER_COPY = 100_000;

  private final Connection connection;

  PlainTables(Connection connection, long rows) throws Exception {
    this.connection = connection;
    execute(
        """
        CREATE TABLE store (id bigint PRIMARY KEY, city text);
        CREATE TABLE product (id bigint PRIMARY KEY, category text);
        CREATE TABLE sale (id bigint, store bigint, product bigint, amount decimal(12,2))""");
    copy("store", Sales.stores());
    copy("product", Sales.products());
    for (long first = 0; first < rows; first += ROWS_PER_COPY) {
      copy(
          "sale",
          LongStream.range(first, Math.min(rows, first + ROWS_PER_COPY)).mapToObj(Sales::sale));
    }
    execute("ALTER TABLE sale ADD PRIMARY KEY (id)");
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  long number(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getLong(1);
    }
  }

  @Override
  public void insert(List<Object[]> sales) throws Exception {
    if (sales.size() == 1) {
      execute("INSERT INTO sale VALUES (?, ?, ?, ?)", sales.get(0));
    } else {
      copy("sale", sales.stream());
    }
  }

  @Override
  public void delete(List<Object[]> sales) throws SQLException {
    if (sales.size() == 1) {
      execute("DELETE FROM sale WHERE id = ?", new Object[] {sales.get(0)[0]});
    } else {
      long[] ids = sales.stream().mapToLong(sale -> (Long) sale[0]).toArray();
      execute("DELETE FROM sale WHERE id = ANY (?)", new Object[] {ids});
    }
  }

  private void execute(String sql, Object[] parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setObject(index + 1, parameters[index]);
      }
      statement.execute();
    }
  }

  private void copy(String table, Stream<Object[]> rows) throws SQLException, IOException {
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn("COPY " + table + " FROM STDIN (FORMAT csv)", new StringReader(Sales.csv(rows)));
  }
}
