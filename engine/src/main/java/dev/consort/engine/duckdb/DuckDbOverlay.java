package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;

/**
 * A stored table that a reader changes for itself, without copying it. The reader sees the stored
 * rows that it has not hidden, and rows of its own. To delete a row it first makes that its own.
 */
final class DuckDbOverlay {
  private static final String FOUND = "temp.main.\"#adopted\"";

  private final String stored;
  private final String hidden;
  private final String own;
  private final Statements statements;
  private boolean hidesRows;
  private boolean hasOwnTable;

  /** {@code stored} is the table's name in SQL. */
  DuckDbOverlay(Table table, String stored, Statements statements) {
    this.stored = stored;
    this.hidden = temporary(table, "hidden");
    this.own = temporary(table, "own");
    this.statements = statements;
  }

  /** The table that takes the reader's changes. */
  String own() {
    if (!hasOwnTable) {
      statements.execute("CREATE OR REPLACE TEMP TABLE " + own + " AS FROM " + stored + " LIMIT 0");
      hasOwnTable = true;
    }
    return own;
  }

  String rows() {
    return hasOwnTable
        ? "(%s UNION ALL SELECT * FROM %s)"
            .formatted(unlessHidden("SELECT a0.* FROM " + stored + " a0", "a0.rowid"), own)
        : stored;
  }

  /**
   * Makes the stored rows its own that some row of {@code keys}, as {@code a1}, matches.
   *
   * @return whether it may now have a row of its own
   */
  boolean adopt(String keys, String match) {
    String matching =
        "SELECT m.* FROM (SELECT a0.rowid AS id, a0.* FROM %s a0 SEMI JOIN %s a1 ON %s) m"
            .formatted(stored, keys, match);
    // The first rows that are found are themselves the list of the hidden ones.
    String found = hidesRows ? FOUND : hidden;
    String create = "CREATE OR REPLACE TEMP TABLE %s AS %s";
    if (statements.execute(create.formatted(found, unlessHidden(matching, "m.id"))) > 0) {
      if (hidesRows) {
        statements.execute("INSERT INTO " + hidden + " (id) SELECT id FROM " + found);
      }
      String rows = "SELECT * EXCLUDE (id) FROM " + found;
      statements.execute(
          hasOwnTable ? "INSERT INTO " + own + " " + rows : create.formatted(own, rows));
      hidesRows = true;
      hasOwnTable = true;
    }
    return hasOwnTable;
  }

  private String unlessHidden(String select, String id) {
    return hidesRows ? select + " ANTI JOIN " + hidden + " h ON " + id + " = h.id" : select;
  }

  private static String temporary(Table table, String part) {
    return "temp.main."
        + TableNames.quote(TableNames.of(new Table(table.node(), table.part() + "_" + part)));
  }
}
