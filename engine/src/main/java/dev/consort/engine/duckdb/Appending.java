package dev.consort.engine.duckdb;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.engine.sql.Statements;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Appends one batch of rows on a thread of its own while the caller reads the next, since DuckDB
 * takes longer to store a row than Consort takes to parse it. An appender may only be used by the
 * thread that made it.
 */
final class Appending implements AutoCloseable {
  private static final int BATCH_ROWS = 8192;
  private static final long BATCH_CHARACTERS = 2_000_000;

  interface Opening {
    DuckDBAppender open(DuckDBConnection database) throws SQLException;
  }

  private interface Use {
    void of(DuckDBAppender appender) throws SQLException;
  }

  private final Statements statements;
  private final List<Type> types;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<DuckDBAppender> opened;
  private CompletableFuture<?> underWay;
  private List<@Nullable Object[]> batch = new ArrayList<>();
  private long characters;
  private long count;

  Appending(Statements statements, List<Type> types, Opening opening) {
    this.statements = statements;
    this.types = types;
    opened =
        CompletableFuture.supplyAsync(
            () ->
                statements.attempt(
                    connection -> opening.open(connection.unwrap(DuckDBConnection.class))),
            thread);
    underWay = opened;
  }

  void add(@Nullable Object[] row) {
    batch.add(row.clone());
    count++;
    for (Object value : row) {
      characters +=
          value instanceof String text
              ? text.length()
              : value instanceof JsonDocument json ? json.text().length() : 0;
    }
    if (batch.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
      handOver();
    }
  }

  /** Returns the number of rows, once all are in the table. */
  long finish() {
    handOver();
    await();
    start(DuckDBAppender::flush);
    await();
    return count;
  }

  @Override
  public void close() {
    try {
      start(DuckDBAppender::close);
      await();
    } finally {
      thread.shutdown();
    }
  }

  private void handOver() {
    Cancellation.current().check();
    List<@Nullable Object[]> full = batch;
    batch = new ArrayList<>();
    characters = 0;
    await();
    start(
        appender -> {
          for (@Nullable Object[] row : full) {
            append(appender, row);
          }
        });
  }

  private void start(Use use) {
    underWay =
        opened.thenAcceptAsync(
            appender ->
                statements.attempt(
                    connection -> {
                      use.of(appender);
                      return true;
                    }),
            thread);
  }

  private void await() {
    try {
      underWay.join();
    } catch (CompletionException failed) {
      // A new exception each time, as closing may meet the failure that is already being thrown.
      throw failed.getCause() instanceof ConsortException cause
          ? new ConsortException(cause.problems(), cause)
          : new IllegalStateException(failed.getCause());
    }
  }

  private void append(DuckDBAppender appender, @Nullable Object[] row) throws SQLException {
    appender.beginRow();
    for (int column = 0; column < types.size(); column++) {
      Object value = row[column];
      Type type = types.get(column);
      if (value == null) {
        appender.appendNull();
        continue;
      }
      switch (type.kind()) {
        case TEXT -> appender.append((String) value);
        case INT -> appender.append(((Long) value).longValue());
        case FLOAT -> appender.append(((Double) value).doubleValue());
        case DECIMAL -> appender.append(((BigDecimal) value).setScale(type.scale()));
        case BOOL -> appender.append(((Boolean) value).booleanValue());
        case DATE -> appender.appendEpochDays(DateDomain.days((LocalDate) value));
        case TIMESTAMP ->
            appender.appendEpochMicros(TimestampDomain.microseconds((LocalDateTime) value));
        case REAL -> appender.append(((Float) value).floatValue());
        case TIMESTAMPTZ ->
            appender.appendEpochMicros(TimestampDomain.microseconds(InstantDomain.inUtc(value)));
        case TIME -> appender.append((LocalTime) value);
        case UUID -> appender.append((java.util.UUID) value);
        case INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN ->
            appender.append(Domain.of(type).exactText(value));
      }
    }
    appender.endRow();
  }
}
