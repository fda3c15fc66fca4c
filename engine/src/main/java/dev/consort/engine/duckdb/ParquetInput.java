package dev.consort.engine.duckdb;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files of known types, through a DuckDB that holds nothing else. Opening and closing
 * one takes ten times as long as reading a small file, so the process keeps it.
 */
public final class ParquetInput {
  private static @Nullable DuckDBConnection shared;

  private ParquetInput() {}

  /** Streams a file's rows, or fails if its columns have other types. */
  public static void read(Path file, List<Type> types, Consumer<@Nullable Object[]> rows) {
    String select =
        "SELECT * FROM read_parquet(%s, hive_partitioning = false)"
            .formatted(new DuckDbScalars().quote(file.toString()));
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(select)) {
      requireTypes(results.getMetaData(), types);
      List<Type> stored =
          types.stream().map(type -> type.isStoredAsText() ? Type.TEXT : type).toList();
      while (results.next()) {
        rows.accept(checked(Statements.row(results, stored), types));
      }
    } catch (SQLException e) {
      // Some failures leave a DuckDB unusable.
      discard(e);
      throw new ConsortException(List.of(DuckDbProblems.ofFile(e)), e);
    }
  }

  /** Another has written the file, so the texts of its other types are read with care. */
  private static @Nullable Object[] checked(@Nullable Object[] row, List<Type> types) {
    for (int column = 0; column < row.length; column++) {
      Type type = types.get(column);
      if (row[column] instanceof String text && type.kind() != Type.Kind.TEXT) {
        row[column] = Domain.orNull(() -> Domain.of(type).parse(text));
        if (row[column] == null) {
          throw Problem.of(Problem.Category.INPUT, "it holds a value that is not a valid " + type)
              .exception();
        }
      }
    }
    return row;
  }

  private static void requireTypes(ResultSetMetaData columns, List<Type> types)
      throws SQLException {
    List<String> found = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      found.add(columns.getColumnTypeName(column));
    }
    if (!found.equals(types.stream().map(ParquetInput::nameOf).toList())) {
      throw Problem.of(Problem.Category.INPUT, "its columns do not have the declared types")
          .exception();
    }
  }

  private static String nameOf(Type type) {
    return switch (type.kind()) {
      case TEXT, INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> "VARCHAR";
      case REAL -> "FLOAT";

      case FLOAT -> "DOUBLE";
      case INT, DECIMAL, BOOL, DATE, TIMESTAMP, TIMESTAMPTZ, TIME, UUID ->
          new DuckDbScalars().type(type);
    };
  }

  private static synchronized Connection connect() throws SQLException {
    if (shared == null) {
      Properties options = DuckDbEngine.commonOptions();
      options.setProperty("enable_external_file_cache", "false");
      options.setProperty("temp_directory", "");
      shared = DuckDBConnection.newConnection("jdbc:duckdb:", false, null, options);
    }
    return shared.duplicate();
  }

  private static synchronized void discard(SQLException cause) {
    try (Connection failed = shared) {
      shared = null;
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }
}
