package dev.consort.engine.tables;

import dev.consort.algebra.Table;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.SourceDatabase;
import java.util.List;

/**
 * The rows that a table has gained and lost since they were last consumed, each with its weight.
 *
 * <p>Consuming deletes exactly the entries that the reader's snapshot sees, so those of a
 * transaction that commits later stay. In their place it leaves a <em>mark</em>, which the project
 * stores with the rows that it applied. The log continues from the project's copy only if both have
 * the same mark: not after a crash between their two commits, nor after either was restored. That
 * is also why the log needs no write-ahead logging.
 */
public final class ChangeLog {
  /**
   * An entry of no weight is the mark, or a trigger's word that it could not vouch for a row. Nor
   * can the log vouch for the rows of a partition that has come and gone since the mark.
   */
  private static final String SUMMARY =
      """
      SELECT count(*) FILTER (WHERE w <> 0),
        CASE WHEN count(*) FILTER (WHERE w = 0 OR origin <> ALL (%s)) = 1 THEN max(mark) END,
        min(w) < 0 AND max(w) > 0
      FROM %s""";

  private final SourceTable table;
  private final String name;
  private final long changes;
  private final String mark;
  private final boolean mayCancel;

  ChangeLog(SourceTable table, Family family, String name) {
    this.table = table;
    this.name = name;
    List<String> summary = table.database().rows(SUMMARY.formatted(family.ids(), name)).get(0);
    this.changes = Long.parseLong(summary.get(0));
    this.mark = summary.get(1);
    this.mayCancel = summary.get(2).equals("t");
  }

  /** Small and frequent vacuums keep a queue's dead rows from slowing its readers. */
  static String definition(SourceTable table, String name) {
    return "CREATE UNLOGGED TABLE %s (w integer, %s, origin oid, mark text) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000)"
        .formatted(name, table.each(column -> column.alias() + " " + column.from().loggedType()));
  }

  public boolean isEmpty() {
    return changes == 0;
  }

  public boolean continuesFrom(String storedMark) {
    return !mark.isEmpty() && mark.equals(storedMark);
  }

  /**
   * Loads each changed row, followed by {@link SourceTable#PART} and its weight. Entries cancel
   * before they are typed, so a misfit that has been corrected is no error.
   *
   * @return which columns hold a null
   */
  public List<Boolean> copy(Transaction project, Table target) {
    String values = table.each(column -> column.comparable(column.alias()));
    String groups = table.each(column -> String.valueOf(table.columns().indexOf(column) + 1));
    String entries =
        mayCancel
            ? "SELECT %s, sum(w) AS w FROM %s WHERE w <> 0 GROUP BY %s HAVING sum(w) <> 0"
                .formatted(values, name, groups)
            : "SELECT %s, w FROM %s WHERE w <> 0".formatted(values, name);
    return table.copy(
        entries, changes, List.of(String.valueOf(SourceTable.PART), "w"), project, target);
  }

  /** Takes effect when the table's database commits. */
  public void consume(String newMark) {
    table.database().defer("DELETE FROM " + name);
    String marking = "INSERT INTO %s (w, mark) VALUES (0, %s) RETURNING w";
    table.run(
        () -> table.database().rows(marking.formatted(name, SourceDatabase.parameter(newMark))));
  }
}
