package dev.consort.project.sources;

import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.formats.FormatException;
import dev.consort.formats.TemporaryFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Parquet file, open in a DuckDB of its own, and its columns as the file itself has them. */
final class ParquetFile implements AutoCloseable {
  private static final int MOST_DIGITS = 38;

  /**
   * A column, or a part of a nested one.
   *
   * @param stored its physical type, such as {@code INT96}
   * @param type what DuckDB makes of it
   * @param precision 0 unless it is a decimal
   */
  record Field(
      String name, String stored, String type, int precision, int scale, List<Field> parts) {
    boolean isNested() {
      return !parts.isEmpty() || type.endsWith("]");
    }

    /** DuckDB reads such a decimal as the nearest double. */
    boolean isWideDecimal() {
      return precision > MOST_DIGITS;
    }

    /** What, within a nested value, DuckDB would round or rename; or null. */
    @Nullable String inexactPart() {
      if (isWideDecimal()) {
        return "a decimal of more than " + MOST_DIGITS + " digits";
      }
      if (parts.stream().map(part -> part.name.toLowerCase(Locale.ROOT)).distinct().count()
          < parts.size()) {
        return "fields whose names differ only in case";
      }
      return parts.stream()
          .map(Field::inexactPart)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
  }

  private final String name;
  private final Path path;
  private final Connection database;
  private @Nullable Path relabelled;

  ParquetFile(Path path, String name) {
    this.name = name;
    this.path = path;
    try {
      database = DriverManager.getConnection("jdbc:duckdb:", DuckDbEngine.commonOptions());
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  /** DuckDB's own description would rename a column that differs from another only in case. */
  List<Field> fields() {
    try (Statement statement = database.createStatement();
        ResultSet schema =
            statement.executeQuery(
                "SELECT name, type, duckdb_type, precision, scale, num_children FROM parquet_schema(%s)"
                    .formatted(literal(path)))) {
      return nextField(schema).parts();
    } catch (SQLException failure) {
      throw unreadable(failure);
    }
  }

  /** From here on, each wide decimal is read as its bytes. */
  void exposeWideDecimals() {
    try {
      relabelled = TemporaryFiles.create();
      WideDecimals.copyAsBytes(path, relabelled, MOST_DIGITS);
    } catch (IOException failure) {
      throw FormatException.unreadable(name, 0, failure);
    }
  }

  /** Selects from the rows, in which the columns are {@code #1}, {@code #2} and so on. */
  ResultSet select(String cells) throws SQLException {
    Statement statement = database.createStatement();
    statement.execute("SET TimeZone = 'UTC'");
    return statement.executeQuery("SELECT " + cells + " FROM " + scan());
  }

  /** Computes a text for every row. Unlike a stream of rows, this fails with the real cause. */
  void probe(String text) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(
          "SET VARIABLE probe = (SELECT sum(length(%s)) FROM %s)".formatted(text, scan()));
    }
  }

  /** How a column is stored, such as {@code RLE, BYTE_STREAM_SPLIT}. */
  String encodings(Field field) {
    try (var query =
        database.prepareStatement(
            "SELECT max(encodings) FROM parquet_metadata(%s) WHERE path_in_schema = $1 OR starts_with(path_in_schema, $1 || ', ')"
                .formatted(literal(path)))) {
      query.setString(1, field.name());
      try (ResultSet found = query.executeQuery()) {
        return found.next() ? String.valueOf(found.getString(1)) : "";
      }
    } catch (SQLException failure) {
      return "unknown";
    }
  }

  FormatException unreadable(SQLException failure) {
    var fault = new FormatException("cannot read this as Parquet: " + reason(failure), name, null);
    fault.initCause(failure);
    return fault;
  }

  static String reason(SQLException failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  @Override
  public void close() {
    try {
      database.close();
      if (relabelled != null) {
        TemporaryFiles.delete(relabelled);
      }
    } catch (SQLException failure) {
      throw unreadable(failure);
    } catch (IOException failure) {
      throw FormatException.unreadable(name, 0, failure);
    }
  }

  /** As a pair of date and time, an INT96 keeps both its nanoseconds and its far years. */
  private String scan() {
    return "read_parquet(%s, binary_as_string = %s, int96_as = 'struct', hive_partitioning = false)"
        .formatted(literal(relabelled == null ? path : relabelled), relabelled == null);
  }

  private static Field nextField(ResultSet schema) throws SQLException {
    if (!schema.next()) {
      throw new SQLException("its schema is cut short");
    }
    List<Field> parts = new ArrayList<>();
    var field =
        new Field(
            schema.getString(1),
            String.valueOf(schema.getString(2)),
            String.valueOf(schema.getString(3)),
            schema.getInt(4),
            schema.getInt(5),
            parts);
    for (long left = schema.getLong(6); left > 0; left--) {
      parts.add(nextField(schema));
    }
    return field;
  }

  /** DuckDB takes a path for a glob. */
  private static String literal(Path file) {
    String plain = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    return "'" + plain.replace("'", "''") + "'";
  }
}
