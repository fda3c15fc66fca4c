package dev.consort.engine.duckdb;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.ByteString;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Some rows on their way into DuckDB, which takes them column by column. */
final class RowBatch {
  private static final int FIRST_ROWS = 32;

  /** Smaller batches take more statements, and larger ones give the collector more to copy. */
  private static final long MOST_BYTES = 2_000_000;

  private static final String TIMESTAMP_OF =
      "CASE %1$s WHEN %2$s THEN TIMESTAMP 'infinity' WHEN -%2$s THEN TIMESTAMP '-infinity' ELSE make_timestamp(%1$s) END";

  private final List<Type> types;
  private final @Nullable Object[][] columns;
  private int size;
  private long bytes;

  RowBatch(List<Type> types) {
    this.types = types;
    columns = new Object[types.size()][FIRST_ROWS];
  }

  void add(@Nullable Object... row) {
    for (int column = 0; column < columns.length; column++) {
      if (size == columns[column].length) {
        columns[column] = Arrays.copyOf(columns[column], size * 4);
      }
      Object value = row[column];
      columns[column][size] = value;
      bytes += bytes(value);
    }
    size++;
  }

  /** About the room that a value takes. */
  private static long bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return Long.BYTES + (long) text.length();
    } else if (value instanceof JsonDocument json) {
      return bytes(json.text());
    } else if (value instanceof ByteString binary) {
      return bytes(binary.hex());
    } else if (value instanceof ArrayValue array) {
      return Long.BYTES + array.stream().mapToLong(RowBatch::bytes).sum();
    }
    return Long.BYTES;
  }

  int size() {
    return size;
  }

  int width() {
    return columns.length;
  }

  boolean isFull() {
    return bytes > MOST_BYTES;
  }

  /** The driver lacks times and UUIDs, which cross as text, and timestamps of minus infinity. */
  DuckDBLogicalType crossingType(int column) throws SQLException {
    Type type = types.get(column);
    return switch (type.kind()) {
      case INT, TIMESTAMP, TIMESTAMPTZ -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case FLOAT -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      case REAL -> DuckDBLogicalType.of(DuckDBColumnType.FLOAT);
      case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
      case BOOL -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
      case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
      case TEXT, TIME, UUID, INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN ->
          DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    };
  }

  /** The SQL that makes a column's values of what has crossed. */
  String restored(int column) {
    Type.Kind kind = types.get(column).kind();
    return kind == Type.Kind.TIMESTAMP || kind == Type.Kind.TIMESTAMPTZ
        ? TIMESTAMP_OF.formatted(Select.column(column), Long.MAX_VALUE)
        : Select.column(column);
  }

  /** Writes as many rows as fit, from one on, and returns their number. */
  int write(int first, DuckDBDataChunkWriter chunk) {
    int end = (int) Math.min(size, first + chunk.capacity());
    for (int column = 0; column < columns.length && first < end; column++) {
      @Nullable Object[] values = Arrays.copyOfRange(columns[column], first, end);
      DuckDBWritableVector vector = chunk.vector(column);
      if (vector.getType() == DuckDBColumnType.VARCHAR) {
        vector.setStrings(0, texts(values, types.get(column)));
      } else {
        write(values, types.get(column).kind(), vector);
      }
    }
    return end - first;
  }

  private static @Nullable String[] texts(@Nullable Object[] values, Type type) {
    Domain domain = Domain.of(type);
    @Nullable String[] texts = new String[values.length];
    for (int row = 0; row < texts.length; row++) {
      Object value = values[row];
      texts[row] =
          value == null || type.kind() == Type.Kind.TEXT ? (String) value : domain.exactText(value);
    }
    return texts;
  }

  private static void write(
      @Nullable Object[] values, Type.Kind kind, DuckDBWritableVector vector) {
    for (int row = 0; row < values.length; row++) {
      Object value = values[row];
      if (value == null) {
        vector.setNull(row);
        continue;
      }
      switch (kind) {
        case INT -> vector.setLong(row, (Long) value);
        case FLOAT -> vector.setDouble(row, (Double) value);
        case REAL -> vector.setFloat(row, (Float) value);
        case DECIMAL -> vector.setBigDecimal(row, (BigDecimal) value);
        case BOOL -> vector.setBoolean(row, (Boolean) value);
        case DATE -> vector.setDate(row, counted((LocalDate) value));
        case TIMESTAMP -> vector.setLong(row, TimestampDomain.microseconds((LocalDateTime) value));
        case TIMESTAMPTZ ->
            vector.setLong(row, TimestampDomain.microseconds(InstantDomain.inUtc(value)));
        default -> throw new IllegalArgumentException(kind + " crosses as text");
      }
    }
  }

  /** To the driver, an infinity is the furthest day that DuckDB can count to. */
  private static LocalDate counted(LocalDate day) {
    return Infinite.of(day) == null ? day : LocalDate.ofEpochDay(DateDomain.days(day));
  }
}
