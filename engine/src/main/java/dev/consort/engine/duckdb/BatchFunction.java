package dev.consort.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function through which SQL reads a {@link RowBatch}. DuckDB's appender takes two or
 * three times as long, as its driver plans a statement for every 2,048 rows.
 */
final class BatchFunction implements DuckDBTableFunction<RowBatch, AtomicInteger, Void> {
  private static final String NAME = "consort_batch";
  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  /** The batches that are being inserted, by the number that their statement names. */
  private static final Map<Long, RowBatch> OFFERED = new ConcurrentHashMap<>();

  private BatchFunction() {}

  /** Makes it known to a database, whose catalog other readers in this process may share. */
  static synchronized void register(Connection database) throws SQLException {
    try (var builder = DuckDBFunctions.tableFunction()) {
      builder
          .withName(NAME)
          .withParameter(DuckDBColumnType.BIGINT)
          .withFunction(new BatchFunction())
          .register(database);
    }
  }

  static void insert(Statements statements, String table, RowBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    long number = LAST_NUMBER.incrementAndGet();
    String values =
        IntStream.range(0, batch.width())
            .mapToObj(batch::restored)
            .collect(Collectors.joining(", "));
    String sql =
        "INSERT INTO " + table + " SELECT " + values + " FROM " + NAME + "(" + number + ")";
    OFFERED.put(number, batch);
    try {
      statements.attempt(
          connection -> {
            try (Statement statement = connection.createStatement()) {
              return statement.execute(sql);
            }
          });
    } finally {
      OFFERED.remove(number);
    }
  }

  @Override
  public RowBatch bind(DuckDBTableFunctionBindInfo call) throws SQLException {
    RowBatch batch = requireNonNull(OFFERED.get(call.getParameter(0).getLong()));
    for (int column = 0; column < batch.width(); column++) {
      try (var type = batch.crossingType(column)) {
        call.addResultColumn(Select.column(column), type);
      }
    }
    return batch;
  }

  /** The number of rows that have been read. */
  @Override
  public AtomicInteger init(DuckDBTableFunctionInitInfo scan) {
    return new AtomicInteger();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter chunk) {
    AtomicInteger read = call.getInitData();
    int count = call.<RowBatch>getBindData().write(read.get(), chunk);
    read.addAndGet(count);
    return count;
  }
}
