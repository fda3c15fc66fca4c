package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.engine.FileShelf;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.Storage;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;

/** The embedded database's shelved rows, as Parquet files. */
record ParquetShelving(Storage storage, Statements statements) implements FileShelf.RowFiles {
  @Override
  public String ending() {
    return ".parquet";
  }

  @Override
  public long load(Path file, Table rows) {
    // DuckDB takes a path for a glob, and its folders' names for columns.
    String path = file.toString().replaceAll("[*?\\[]", "[$0]");
    String sql = "SELECT * FROM read_parquet(" + quote(path) + ", hive_partitioning = false)";
    return storage.fill(rows, new Select(sql, List.of(), false, false));
  }

  @Override
  public void save(Table rows, Path file) {
    statements.execute(
        "COPY (%s) TO %s (FORMAT parquet)".formatted(exactly(rows), quote(file.toString())));
  }

  /** Parquet would hold a 128-bit integer as a float. */
  private String exactly(Table rows) {
    String from = " FROM " + storage.reference(rows);
    return statements.attempt(
        connection -> {
          try (PreparedStatement all = connection.prepareStatement("SELECT *" + from)) {
            ResultSetMetaData shape = all.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= shape.getColumnCount(); column++) {
              boolean isHuge = shape.getColumnTypeName(column).equals("HUGEINT");
              columns.add(
                  (isHuge ? "CAST(%1$s AS DECIMAL(38)) AS %1$s" : "%s")
                      .formatted(shape.getColumnName(column)));
            }
            return "SELECT " + String.join(", ", columns) + from;
          }
        });
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
