package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.Storage;
import dev.consort.engine.sql.TableNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lasting tables are in a schema of their own, and the rest are temporary. Tables are made anew
 * rather than emptied, since DuckDB would go on counting the deleted rows when it orders joins.
 */
final class DuckDbStorage implements Storage {
  static final String SCHEMA = "consort_store";
  private static final int MOST_ROWS_LEFT = 10_000;

  private final Statements statements;
  private final boolean writes;
  private final Sorting sorting;
  private final SharedChanges shared;

  /** The lasting tables that a reader has hidden behind its own. */
  private final Set<Table> hidden = new HashSet<>();

  /** The lasting tables that a reader has changed. */
  private final Map<Table, DuckDbOverlay> overlays = new HashMap<>();

  /** The changes that have been written, and are not to be kept. */
  private final Set<Table> passing = new HashSet<>();

  private Predicate<String> hasPassingChange = node -> false;

  DuckDbStorage(Statements statements, boolean writes, Sorting sorting, SharedChanges shared) {
    this.statements = statements;
    this.writes = writes;
    this.sorting = sorting;
    this.shared = shared;
  }

  void discardChangesOf(Predicate<String> nodes) {
    hasPassingChange = nodes;
  }

  private boolean isTemporary(Table table) {
    return table.isScratch() || isPassing(table) || hidden.contains(table);
  }

  private boolean isPassing(Table table) {
    return table.isChange() && hasPassingChange.test(table.node());
  }

  /** For a table that is about to lose all its rows. */
  private void claim(Table table) {
    if (!writes) {
      hidden.add(table);
      overlays.remove(table);
    } else if (!isTemporary(table)) {
      shared.leave(table);
    }
  }

  /** For a table that is about to be altered. */
  private void separate(Table table) {
    if (writes && !isTemporary(table)) {
      shared.separate(table);
    }
  }

  boolean tryShare(Table change, int columns, Table keeper) {
    if (!writes || isTemporary(change)) {
      return false;
    }
    separate(change);
    shared.share(change, columns, keeper);
    return true;
  }

  @Override
  public String reference(Table table) {
    DuckDbOverlay overlay = overlays.get(table);
    if (overlay != null) {
      return overlay.rows();
    }
    return isTemporary(table) ? name(table) : shared.rows(table).orElseGet(() -> name(table));
  }

  @Override
  public String writable(Table table) {
    separate(table);
    return isOthers(table) ? overlay(table).own() : name(table);
  }

  @Override
  public boolean willDelete(Table table, Table keys, String match) {
    return !isOthers(table) || overlay(table).adopt(reference(keys), match);
  }

  /** Whether it is a stored table, and this a reader. */
  private boolean isOthers(Table table) {
    return !writes && !isTemporary(table);
  }

  private DuckDbOverlay overlay(Table table) {
    return overlays.computeIfAbsent(
        table, unused -> new DuckDbOverlay(table, name(table), statements));
  }

  private String name(Table table) {
    return isTemporary(table)
        ? "temp.main." + TableNames.quote(TableNames.of(table))
        : stored(table);
  }

  /** The name in SQL of a lasting table. */
  static String stored(Table table) {
    return stored(TableNames.of(table));
  }

  static String stored(String name) {
    return SCHEMA + "." + TableNames.quote(name);
  }

  @Override
  public String rowIdentifier() {
    return "rowid";
  }

  @Override
  public long fill(Table table, Select rows) {
    claim(table);
    if (isPassing(table)) {
      passing.add(table);
    }
    return statements.execute(
        "CREATE OR REPLACE %sTABLE %s AS %s"
            .formatted(isTemporary(table) ? "TEMP " : "", reference(table), rows.sql()));
  }

  @Override
  public void searched(Table set, int columns, long keys, long nanos) {
    String name = reference(set);
    LongSupplier size = () -> statements.integers("SELECT count(*) FROM " + name, 1)[0];
    if (writes && !isTemporary(set) && sorting.isDue(set, keys, nanos, size)) {
      statements.execute(
          "CREATE OR REPLACE TABLE %1$s AS SELECT * FROM %1$s ORDER BY %2$s"
              .formatted(name, Select.columns(columns)));
    }
  }

  @Override
  public void replace(Table target, Table source) {
    if (isOthers(source)) {
      fill(target, new Select("SELECT * FROM " + reference(source), List.of(), false, false));
      drop(source);
      return;
    }
    drop(target);
    separate(source);
    statements.execute(
        "ALTER TABLE " + name(source) + " RENAME TO " + TableNames.quote(TableNames.of(target)));
  }

  @Override
  public void drop(Table table) {
    claim(table);
    boolean isPassing = writes && isPassing(table);
    if (!isPassing || passing.remove(table)) {
      statements.execute("DROP TABLE IF EXISTS " + name(table));
    }
    if (isPassing) {
      // It was stored if its node was a relation's until now.
      shared.leave(table);
      statements.execute("DROP TABLE IF EXISTS " + stored(table));
    }
  }

  /** A reader's tables go with its transaction, so a small one is not worth a statement. */
  @Override
  public void release(Table scratch, long rows) {
    if (writes || rows > MOST_ROWS_LEFT) {
      drop(scratch);
    }
  }

  @Override
  public long load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    separate(table);
    return Appending.load(statements, name(table), types, rows);
  }
}
