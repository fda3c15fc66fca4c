package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.Storage;
import dev.consort.engine.sql.TableNames;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Lasting tables are in a schema of their own, and the rest are temporary. Tables are made anew
 * rather than emptied, since DuckDB would go on counting the deleted rows when it orders joins.
 */
final class DuckDbStorage implements Storage {
  static final String SCHEMA = "consort_store";

  private final Statements statements;
  private final boolean writes;

  /** The lasting tables that a reader has hidden behind its own. */
  private final Set<Table> hidden = new HashSet<>();

  DuckDbStorage(Statements statements, boolean writes) {
    this.statements = statements;
    this.writes = writes;
  }

  private boolean isTemporary(Table table) {
    // Only the changes of relations are shown after their transaction.
    boolean passing = table.equals(Table.change(table.node())) && table.node().contains("#");
    return table.isScratch() || passing || hidden.contains(table);
  }

  private void claim(Table table) {
    if (!writes) {
      hidden.add(table);
    }
  }

  @Override
  public String reference(Table table) {
    return (isTemporary(table) ? "temp.main." : SCHEMA + ".")
        + TableNames.quote(TableNames.of(table));
  }

  @Override
  public long fill(Table table, Select rows) {
    claim(table);
    return statements.execute(
        "CREATE OR REPLACE %sTABLE %s AS %s"
            .formatted(isTemporary(table) ? "TEMP " : "", reference(table), rows.sql()));
  }

  @Override
  public void replace(Table target, Table source) {
    drop(target);
    statements.execute(
        "ALTER TABLE "
            + reference(source)
            + " RENAME TO "
            + TableNames.quote(TableNames.of(target)));
  }

  @Override
  public void drop(Table table) {
    claim(table);
    statements.execute("DROP TABLE IF EXISTS " + reference(table));
  }

  @Override
  public long load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    return statements.attempt(
        connection -> {
          DuckDBConnection database = connection.unwrap(DuckDBConnection.class);
          String name = TableNames.of(table);
          try (DuckDBAppender appender =
              isTemporary(table)
                  ? database.createAppender("temp", "main", name)
                  : database.createAppender(SCHEMA, name)) {
            long[] count = {0};
            rows.accept(
                row -> count[0] += statements.attempt(unused -> append(appender, types, row)));
            appender.flush();
            return count[0];
          }
        });
  }

  private static int append(DuckDBAppender appender, List<Type> types, @Nullable Object[] row)
      throws SQLException {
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
        case DATE -> appender.append((LocalDate) value);
        case TIMESTAMP -> appender.append((LocalDateTime) value);
        case INTERVAL -> throw new IllegalArgumentException("no source has an interval column");
      }
    }
    appender.endRow();
    return 1;
  }
}
