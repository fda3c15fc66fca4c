package dev.consort.project.sources;

import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.formats.FormatException;
import dev.consort.formats.Header;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet through an in-memory DuckDB. Values leave it as text, to be typed as any other
 * cells are, because DuckDB's own casts round silently.
 */
final class ParquetReader implements RecordReader {
  private final String file;
  private final List<String> columns;
  private final boolean[] literal;
  private final Connection database;
  private final ResultSet rows;
  private long row;

  ParquetReader(Path path, String file, List<WantedColumn> wanted) {
    this.file = file;
    columns = wanted.stream().map(WantedColumn::name).toList();
    literal = new boolean[wanted.size()];
    try {
      database = DriverManager.getConnection("jdbc:duckdb:", DuckDbEngine.commonOptions());
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
    try {
      rows = select(database.createStatement(), scan(path), wanted);
    } catch (SQLException failure) {
      close();
      throw unreadable(failure);
    } catch (FormatException missingColumn) {
      close();
      throw missingColumn;
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    try {
      if (!rows.next()) {
        return null;
      }
      row++;
      @Nullable String[] record = new String[literal.length];
      for (int i = 0; i < record.length; i++) {
        record[i] = rows.getString(i + 1);
      }
      return record;
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(problem, file, row, 0, help);
  }

  @Override
  public long line() {
    return row;
  }

  @Override
  public boolean isLiteral(int cell) {
    return literal[cell];
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  private ResultSet select(Statement statement, String scan, List<WantedColumn> wanted)
      throws SQLException {
    statement.execute("SET TimeZone = 'UTC'");
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    try (ResultSet described = statement.executeQuery("DESCRIBE SELECT * FROM " + scan)) {
      while (described.next()) {
        names.add(described.getString("column_name"));
        types.add(described.getString("column_type"));
      }
    }
    int[] positions = new Header(names, file, 0).positions(wanted);
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      String type = types.get(positions[i]);
      String column = "#" + (positions[i] + 1);
      boolean nested = type.endsWith("]") || type.startsWith("STRUCT") || type.startsWith("MAP");
      literal[i] = !type.equals("VARCHAR");
      cells.add("CAST(" + (nested ? "to_json(" + column + ")" : column) + " AS VARCHAR)");
    }
    return statement.executeQuery("SELECT " + String.join(", ", cells) + " FROM " + scan);
  }

  /** DuckDB takes a path for a glob, and its folders' names for columns. */
  private static String scan(Path path) {
    String literal = path.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    return "read_parquet('%s', binary_as_string = true, hive_partitioning = false)"
        .formatted(literal.replace("'", "''"));
  }

  private FormatException unreadable(SQLException failure) {
    String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    var fault = new FormatException("cannot read this as Parquet: " + reason, file, null);
    fault.initCause(failure);
    return fault;
  }
}
