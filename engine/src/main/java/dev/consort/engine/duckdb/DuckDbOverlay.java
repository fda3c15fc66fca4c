package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;

/**
 * A stored table that a reader changes for itself, without copying it. The reader sees the stored
 * rows that it has not hidden, and rows of its own. To delete a row it first makes that its own.
 *
 * @param stored the table's name in SQL, as are the others
 */
record DuckDbOverlay(String stored, String hidden, String own) {
  static DuckDbOverlay over(Table table, String stored, Statements statements) {
    var overlay = new DuckDbOverlay(stored, temporary(table, "hidden"), temporary(table, "own"));
    statements.execute("CREATE OR REPLACE TEMP TABLE " + overlay.hidden + " (id BIGINT)");
    statements.execute(
        "CREATE OR REPLACE TEMP TABLE " + overlay.own + " AS FROM " + stored + " LIMIT 0");
    return overlay;
  }

  String rows() {
    return "(SELECT a0.* FROM %s a0 ANTI JOIN %s h ON a0.rowid = h.id UNION ALL SELECT * FROM %s)"
        .formatted(stored, hidden, own);
  }

  /** Makes the stored rows its own that some row of {@code keys}, as {@code a1}, matches. */
  void adopt(String keys, String match, Statements statements) {
    String found = "temp.main.\"#adopted\"";
    String matching =
        "SELECT a0.rowid AS id, a0.* FROM %s a0 SEMI JOIN %s a1 ON %s"
            .formatted(stored, keys, match);
    if (statements.execute(
            "CREATE OR REPLACE TEMP TABLE %s AS SELECT m.* FROM (%s) m ANTI JOIN %s h ON m.id = h.id"
                .formatted(found, matching, hidden))
        > 0) {
      statements.execute("INSERT INTO " + hidden + " SELECT id FROM " + found);
      statements.execute("INSERT INTO " + own + " SELECT * EXCLUDE (id) FROM " + found);
    }
  }

  private static String temporary(Table table, String part) {
    return "temp.main."
        + TableNames.quote(TableNames.of(new Table(table.node(), table.part() + "_" + part)));
  }
}
