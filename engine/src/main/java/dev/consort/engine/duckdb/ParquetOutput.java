package dev.consort.engine.duckdb;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes Parquet files of known types, through a DuckDB that holds nothing else. */
public final class ParquetOutput implements AutoCloseable {
  private static final String STAGED = "staged";

  private final Statements statements;

  /** Opening takes longer than writing a small file does, so one serves many. */
  public ParquetOutput(Path spillFolder) {
    Properties options = DuckDbEngine.options("");
    options.setProperty("preserve_insertion_order", "true");
    options.setProperty("temp_directory", spillFolder.toString());
    try {
      Connection connection = DriverManager.getConnection("jdbc:duckdb:", options);
      BatchFunction.register(connection);
      statements = new Statements(connection, DuckDbProblems::ofFile);
    } catch (SQLException e) {
      throw new ConsortException(List.of(DuckDbProblems.ofFile(e)), e);
    }
  }

  /** Writes the rows that {@code rows} gives its sink. */
  public void write(Path file, List<Column> columns, Consumer<Consumer<@Nullable Object[]>> rows) {
    List<Type> types = Column.types(columns);
    statements.execute(
        "CREATE OR REPLACE TABLE "
            + STAGED
            + " AS "
            + new QuerySql(new DuckDbDialect()).nothing(types, false).sql());
    Appending.load(statements, STAGED, types, rows);
    String named =
        IntStream.range(0, columns.size())
            .mapToObj(
                column ->
                    Select.column(column) + " AS " + TableNames.quote(columns.get(column).name()))
            .collect(Collectors.joining(", "));
    statements.execute(
        "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, COMPRESSION zstd)"
            .formatted(named, STAGED, new DuckDbScalars().quote(file.toString())));
  }

  @Override
  public void close() {
    statements.attempt(
        connection -> {
          connection.close();
          return true;
        });
  }
}
