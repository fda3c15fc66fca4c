package dev.consort.testing;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The TPC-H schema, rows and queries, from Trino's generator, in the forms that Consort takes. */
public final class Tpch {
  public static final int QUERIES = 22;

  private Tpch() {}

  public static List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  /** A kept source, as in {@code source region(r_regionkey: int, …).} */
  public static String declaration(String table) {
    return TpchTable.getTable(table).getColumns().stream()
        .map(column -> column.getColumnName() + ": " + type(column))
        .collect(Collectors.joining(", ", "source " + table + "(", ")."));
  }

  /**
   * A table's rows, generated as they are read. The first column of orders and lineitem is the
   * order.
   */
  public static Stream<List<Object>> rows(String table, double scale) {
    return rows(TpchTable.getTable(table), scale);
  }

  /** A query from 1 to {@link #QUERIES}, as one SELECT that PostgreSQL and DuckDB also run. */
  public static String query(int number) {
    try (InputStream file = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(Objects.requireNonNull(file).readAllBytes(), StandardCharsets.UTF_8)
          .replaceFirst("--.*", "")
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
          .replace(";", "")
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <E extends TpchEntity> Stream<List<Object>> rows(
      TpchTable<E> table, double scale) {
    return StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
        .map(row -> table.getColumns().stream().map(column -> value(column, row)).toList());
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case INTEGER, IDENTIFIER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(15,2)";
      case VARCHAR -> "text";
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case INTEGER -> Long.valueOf(column.getInteger(row));
      case IDENTIFIER -> Long.valueOf(column.getIdentifier(row));
      case DATE -> LocalDate.ofEpochDay(column.getDate(row));
      case DOUBLE -> BigDecimal.valueOf(column.getDouble(row)).setScale(2, RoundingMode.HALF_EVEN);
      case VARCHAR -> column.getString(row);
    };
  }
}
