package dev.consort.project.sources;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.formats.TemporaryFiles;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.UnknownCell;
import dev.consort.formats.output.ValueSpelling;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Writes Parquet through a DuckDB of its own. Rows wait there as exact text, and are cast when the
 * file is written, since a column without a declared type takes the one that all its values fit.
 */
public final class ParquetWriter implements RowWriter {
  private static final Map<Class<?>, Type> BY_CLASS =
      Map.of(
          Long.class,
          Type.INT,
          Integer.class,
          Type.INT,
          Double.class,
          Type.FLOAT,
          Boolean.class,
          Type.BOOL,
          LocalDate.class,
          Type.DATE,
          LocalDateTime.class,
          Type.TIMESTAMP);

  private final OutputStream out;
  private final List<String> columns;
  private final List<Type> declared;
  private final @Nullable Type[] seen;
  private final Path file;
  private final Connection database;
  private final DuckDBAppender appender;
  private boolean isSpoilt;

  /** {@code declared} has the types of the first columns, or of none. */
  public ParquetWriter(OutputStream out, List<String> columns, List<Type> declared) {
    this.out = out;
    this.columns = columns;
    this.declared = declared;
    seen = new Type[columns.size()];
    try {
      file = TemporaryFiles.create();
      Properties options = DuckDbEngine.commonOptions();
      options.setProperty("temp_directory", file + ".spill");
      database = DriverManager.getConnection("jdbc:duckdb:", options);
      List<String> cells =
          IntStream.range(0, seen.length).mapToObj(i -> "c" + i + " VARCHAR").toList();
      execute("CREATE TABLE cells (" + String.join(", ", cells) + ")");
      appender = database.unwrap(DuckDBConnection.class).createAppender("cells");
    } catch (IOException | SQLException failure) {
      throw unwritable(failure);
    }
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    // Until the row is whole, so that a failure leaves no file that looks complete.
    isSpoilt = true;
    try {
      appender.beginRow();
      for (int i = 0; i < seen.length; i++) {
        Object value = row.get(i);
        if (value == null) {
          appender.appendNull();
          continue;
        }
        if (i >= declared.size()) {
          seen[i] = widened(seen[i], typeOf(value));
        } else if (value instanceof UnknownCell) {
          throw Problem.of(
                  Problem.Category.INPUT,
                  "column `" + columns.get(i) + "` holds an unknown, which Parquet cannot")
              .withHelp("`--certain` leaves such rows out")
              .exception();
        }
        appender.append(ValueSpelling.text(value));
      }
      appender.endRow();
    } catch (SQLException failure) {
      throw unwritable(failure);
    }
    isSpoilt = false;
  }

  /** The file is whole only at its end. */
  @Override
  public void flush() {}

  @Override
  public void close() {
    try (database;
        appender;
        Closeable unused = () -> TemporaryFiles.delete(file)) {
      if (!isSpoilt) {
        appender.flush();
        List<String> casts = IntStream.range(0, seen.length).mapToObj(this::cast).toList();
        execute(
            "COPY (SELECT %s FROM cells) TO '%s' (FORMAT parquet, USE_TMP_FILE false)"
                .formatted(String.join(", ", casts), file.toString().replace("'", "''")));
        Files.copy(file, out);
        out.flush();
      }
    } catch (IOException | SQLException failure) {
      throw unwritable(failure);
    }
  }

  private String cast(int column) {
    Type type = column < declared.size() ? declared.get(column) : seen[column];
    return "CAST(c%d AS %s) AS \"%s\""
        .formatted(
            column,
            sql(type == null ? Type.TEXT : type),
            columns.get(column).replace("\"", "\"\""));
  }

  private static String sql(Type type) {
    return switch (type.kind()) {
      case TEXT, INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> "VARCHAR";
      case INT -> "BIGINT";
      case FLOAT -> "DOUBLE";
      case DECIMAL, BOOL, DATE, TIMESTAMP, REAL, TIMESTAMPTZ, TIME, UUID -> type.toString();
    };
  }

  private static Type typeOf(Object value) {
    if (value instanceof BigDecimal number && number.scale() >= 0) {
      boolean fits = Math.max(number.precision(), number.scale()) <= Type.MAX_PRECISION;
      return fits ? Type.decimal(Type.MAX_PRECISION, number.scale()) : Type.TEXT;
    }
    return BY_CLASS.getOrDefault(value.getClass(), Type.TEXT);
  }

  private static Type widened(@Nullable Type before, Type next) {
    return before == null || before.equals(next) ? next : Type.TEXT;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private static UncheckedIOException unwritable(Exception failure) {
    return new UncheckedIOException(
        failure instanceof IOException plain
            ? plain
            : new IOException(failure.getMessage(), failure));
  }
}
