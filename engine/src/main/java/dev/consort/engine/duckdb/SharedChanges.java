package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The stored changes whose rows lie in another table, so that they were written only once. An entry
 * under each one's name holds the query that now gives its rows.
 */
final class SharedChanges {
  private static final String PREFIX = CatalogEntries.PRIVATE + "shared/";

  private final Statements statements;
  private final Supplier<Map<String, String>> shared;
  private final Consumer<Map<String, String>> store;

  SharedChanges(Statements statements, CatalogEntries entries) {
    this(statements, () -> entries.under(PREFIX), entries::store);
  }

  private SharedChanges(
      Statements statements,
      Supplier<Map<String, String>> shared,
      Consumer<Map<String, String>> store) {
    this.statements = statements;
    this.shared = shared;
    this.store = store;
  }

  /** For a connection that has no project's catalog, and so no stored change. */
  static SharedChanges none(Statements statements) {
    return new SharedChanges(statements, Map::of, entries -> {});
  }

  /** Hands a change's rows to a new table, in which their weights are one more column. */
  void share(Table change, int columns, Table keeper) {
    String weight = Select.column(columns);
    String kept = DuckDbStorage.stored(keeper);
    statements.execute(
        "ALTER TABLE %s RENAME TO %s"
            .formatted(DuckDbStorage.stored(change), TableNames.quote(TableNames.of(keeper))));
    statements.execute("ALTER TABLE " + kept + " RENAME w TO " + weight);
    store.accept(Map.of(key(change), "SELECT * RENAME (" + weight + " AS w) FROM " + kept));
  }

  /** What stands for a table in SQL, if it is such a change. */
  Optional<String> rows(Table table) {
    return table.isChange()
        ? Optional.ofNullable(shared.get().get(key(table))).map(query -> "(" + query + ")")
        : Optional.empty();
  }

  /** Call it before a table is altered. If it shares rows, each side gets its own. */
  void separate(Table table) {
    shared
        .get()
        .forEach(
            (key, query) -> {
              if (key.equals(key(table)) || query.endsWith(" " + DuckDbStorage.stored(table))) {
                String change = TableNames.quote(key.substring(PREFIX.length()));
                statements.execute(
                    "CREATE TABLE " + DuckDbStorage.SCHEMA + "." + change + " AS " + query);
                store.accept(Map.of(key, ""));
              }
            });
  }

  /** The same for a table that is about to lose all its rows. */
  void leave(Table table) {
    if (rows(table).isPresent()) {
      store.accept(Map.of(key(table), ""));
    }
    separate(table);
  }

  private static String key(Table change) {
    return PREFIX + TableNames.of(change);
  }
}
