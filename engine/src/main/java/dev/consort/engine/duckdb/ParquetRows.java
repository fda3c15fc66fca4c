package dev.consort.engine.duckdb;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes and reads Parquet files of known types, through a DuckDB that holds nothing else. */
public final class ParquetRows implements AutoCloseable {
  private final Statements statements;

  /** Opening takes longer than reading a small file does, so one serves many. */
  public ParquetRows(Path spillFolder) {
    Properties options = DuckDbEngine.options("");
    options.setProperty("preserve_insertion_order", "true");
    options.setProperty("enable_external_file_cache", "false");
    options.setProperty("temp_directory", spillFolder.toString());
    try {
      statements =
          new Statements(
              DriverManager.getConnection("jdbc:duckdb:", options), ParquetRows::problem);
    } catch (SQLException e) {
      throw new ConsortException(List.of(problem(e)), e);
    }
  }

  /** Writes the rows that {@code rows} gives its sink. */
  public void write(Path file, List<Column> columns, Consumer<Consumer<@Nullable Object[]>> rows) {
    List<Type> types = Column.types(columns);
    Table staged = new Table("parquet", "staged");
    DuckDbStorage storage = new DuckDbStorage(statements, true);
    storage.fill(staged, new QuerySql(new DuckDbDialect()).nothing(types, false));
    storage.load(staged, types, rows);
    String named =
        IntStream.range(0, columns.size())
            .mapToObj(
                column ->
                    Select.column(column) + " AS " + TableNames.quote(columns.get(column).name()))
            .collect(Collectors.joining(", "));
    statements.execute(
        "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, COMPRESSION zstd)"
            .formatted(named, storage.reference(staged), literal(file)));
  }

  /** Streams a file's rows, or fails if its columns have other types. */
  public void read(Path file, List<Type> types, Consumer<@Nullable Object[]> rows) {
    String found = "SELECT * FROM read_parquet(" + literal(file) + ", hive_partitioning = false)";
    if (!typesOf(found)
        .equals(typesOf(new QuerySql(new DuckDbDialect()).nothing(types, false).sql()))) {
      throw Problem.of(Problem.Category.INPUT, "its columns do not have the declared types")
          .exception();
    }
    statements.query(found, types, rows);
  }

  @Override
  public void close() {
    statements.attempt(
        connection -> {
          connection.close();
          return true;
        });
  }

  private List<String> typesOf(String select) {
    List<String> types = new ArrayList<>();
    statements.query(
        "SELECT column_type FROM (DESCRIBE " + select + ")",
        List.of(Type.TEXT),
        row -> types.add(String.valueOf(row[0])));
    return types;
  }

  private static Problem problem(SQLException error) {
    return Problem.of(
        Problem.Category.INPUT, String.valueOf(error.getMessage()).lines().findFirst().orElse(""));
  }

  private static String literal(Path file) {
    return new DuckDbScalars().quote(file.toString());
  }
}
