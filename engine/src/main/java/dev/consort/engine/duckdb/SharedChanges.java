package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;
import java.util.Map;
import java.util.Optional;

/**
 * The stored changes whose rows lie in another table, so that they were written only once. An entry
 * under each one's name holds its number of columns, a space, and the name of that table.
 */
final class SharedChanges {
  private static final String PREFIX = CatalogEntries.PRIVATE + "shared/";

  private final Statements statements;
  private final CatalogEntries entries;

  SharedChanges(Statements statements, CatalogEntries entries) {
    this.statements = statements;
    this.entries = entries;
  }

  /** Hands a change's rows to a new table, in which their weights are one more column. */
  void share(Table change, int columns, Table keeper) {
    String kept = TableNames.of(keeper);
    statements.execute(
        "ALTER TABLE " + DuckDbStorage.stored(change) + " RENAME TO " + TableNames.quote(kept));
    statements.execute(
        "ALTER TABLE " + DuckDbStorage.stored(keeper) + " RENAME w TO " + Select.column(columns));
    entries.store(Map.of(key(change), columns + " " + kept));
  }

  /** What stands for a table in SQL, if it is such a change. */
  Optional<String> rows(Table table) {
    return table.isChange()
        ? Optional.ofNullable(entries.under(PREFIX).get(key(table)))
            .map(entry -> "(" + query(entry) + ")")
        : Optional.empty();
  }

  /** Call it before a table is altered. If it shares rows, each side gets its own. */
  void separate(Table table) {
    entries
        .under(PREFIX)
        .forEach(
            (key, entry) -> {
              if (key.equals(key(table)) || entry.endsWith(" " + TableNames.of(table))) {
                statements.execute(
                    "CREATE TABLE "
                        + DuckDbStorage.stored(key.substring(PREFIX.length()))
                        + " AS "
                        + query(entry));
                entries.store(Map.of(key, ""));
              }
            });
  }

  /** The same for a table that is about to lose all its rows. */
  void leave(Table table) {
    if (rows(table).isPresent()) {
      entries.store(Map.of(key(table), ""));
    }
    separate(table);
  }

  private static String query(String entry) {
    String[] parts = entry.split(" ", 2);
    return "SELECT * RENAME (%s AS w) FROM %s"
        .formatted(Select.column(Integer.parseInt(parts[0])), DuckDbStorage.stored(parts[1]));
  }

  private static String key(Table change) {
    return PREFIX + TableNames.of(change);
  }
}
