package dev.consort.engine.sql;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.TimeDomain;
import dev.consort.algebra.values.TimestampDomain;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** Runs SQL over JDBC, and turns its failures into problems. */
public final class Statements {
  private static final int FETCH_ROWS = 10_000;

  private final Connection connection;
  private final Function<SQLException, Problem> explain;
  private Consumer<String> trace = statement -> {};

  public Statements(Connection connection, Function<SQLException, Problem> explain) {
    this.connection = connection;
    this.explain = explain;
  }

  /** Work that JDBC can fail. */
  @FunctionalInterface
  public interface Work<T> {
    T with(Connection connection) throws SQLException;
  }

  public <T> T attempt(Work<T> work) {
    try {
      return work.with(connection);
    } catch (SQLException e) {
      Cancellation.current().check();
      throw new ConsortException(List.of(explain.apply(e)), e);
    }
  }

  public void trace(Consumer<String> listener) {
    trace = listener;
  }

  /** Returns the number of rows that the statement wrote. */
  public long execute(String sql) {
    trace.accept(sql);

    return attempt(
        connection -> {
          try (Statement statement = connection.createStatement();
              var unused = Cancellation.current().watch(statement::cancel)) {
            statement.execute(sql);
            return Math.max(0, statement.getLargeUpdateCount());
          }
        });
  }

  public void query(String sql, List<Type> types, Consumer<@Nullable Object[]> rows) {
    Cancellation cancellation = Cancellation.current();
    cancellation.check();
    attempt(
        connection -> {
          try (Statement statement = connection.createStatement();
              var unused = cancellation.watch(statement::cancel)) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet results = statement.executeQuery(sql)) {
              while (results.next()) {
                cancellation.check();
                rows.accept(row(results, types));
              }
            }
            return true;
          }
        });
  }

  /** The one row of a query whose columns are integers, null being 0. */
  public long[] integers(String sql, int columns) {
    long[] values = new long[columns];
    query(
        sql,
        Collections.nCopies(columns, Type.INT),
        row -> Arrays.setAll(values, column -> row[column] instanceof Long value ? value : 0));
    return values;
  }

  /** The current row, in the Java classes of its types. */
  public static @Nullable Object[] row(ResultSet results, List<Type> types) throws SQLException {
    @Nullable Object[] row = new Object[types.size()];
    for (int column = 0; column < row.length; column++) {
      Object value = value(results, column + 1, types.get(column));
      row[column] = results.wasNull() ? null : value;
    }
    return row;
  }

  private static @Nullable Object value(ResultSet results, int column, Type type)
      throws SQLException {
    return switch (type.kind()) {
      case TEXT -> results.getString(column);
      case INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> {
        String text = results.getString(column);
        yield text == null ? null : Domain.of(type).restore(text);
      }
      case REAL -> results.getFloat(column) + 0f;
      case TIME -> time(results, column);
      case UUID -> results.getObject(column);
      case TIMESTAMPTZ -> {
        // DuckDB keeps it as a timestamp in UTC, as its driver misreads the hour that clocks
        // repeat.
        Object moment =
            results instanceof DuckDBResultSet
                ? timestamp(results, column)
                : results.getObject(column, OffsetDateTime.class);
        yield moment == null
            ? null
            : InstantDomain.of(type)
                .fromUtc(moment instanceof LocalDateTime utc ? utc : InstantDomain.inUtc(moment));
      }
      case INT -> results.getLong(column);
      // Adding zero turns -0.0, which databases count as equal to it, into 0.0.
      case FLOAT -> results.getDouble(column) + 0.0;
      case DECIMAL -> results.getBigDecimal(column);
      case BOOL -> results.getBoolean(column);
      // Asked for a LocalDate, DuckDB goes through a calendar that lacks some days.
      case DATE ->
          results.getObject(column) instanceof LocalDate day
              ? DateDomain.ofDays(day.toEpochDay())
              : results.getObject(column, LocalDate.class);
      case TIMESTAMP -> timestamp(results, column);
    };
  }

  private static @Nullable LocalTime time(ResultSet results, int column) throws SQLException {
    try {
      return results.getObject(column, LocalTime.class);
    } catch (DateTimeException pastMidnight) {
      // DuckDB's driver has no way to give 24:00, the one time that Java lacks.
      return TimeDomain.END_OF_DAY;
    }
  }

  /** DuckDB's driver gives an infinity as the furthest time that DuckDB can count to. */
  private static @Nullable LocalDateTime timestamp(ResultSet results, int column)
      throws SQLException {
    LocalDateTime moment = results.getObject(column, LocalDateTime.class);
    return moment == null
        ? null
        : TimestampDomain.ofMicroseconds(TimestampDomain.microseconds(moment));
  }
}
