package dev.consort.engine.sql;

import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Step;

/**
 * The two halves of adding a change to a bag.
 *
 * @param match equates the rows of {@code a0}, the bag, with those of {@code a1}, the change
 */
record ApplySql(Step.Apply apply, String match, Storage storage) {
  /** Deletes as many copies of each row as the change says, or all if there are fewer. */
  String deletion(Delta delta) {
    storage.willDelete(apply.bag(), apply.change(), match);
    String bag = storage.writable(apply.bag());
    String id = storage.rowIdentifier();
    String pairs =
        "FROM %s a0, %s a1 WHERE a1.w < 0 AND %s"
            .formatted(bag, storage.reference(apply.change()), match);
    String numbered =
        "SELECT a0.%s AS id, a1.w, row_number() OVER (PARTITION BY a1.%s) AS copy %s"
            .formatted(id, id, pairs);
    String doomed =
        delta.deleted() == 1
            ? "SELECT a0." + id + " " + pairs + " LIMIT 1"
            : "SELECT id FROM (" + numbered + ") s WHERE copy <= -w";
    return "DELETE FROM %s WHERE %s IN (%s)".formatted(bag, id, doomed);
  }

  /** The copies to append. It is quicker if every weight is known to be 1 or -1. */
  Select gained(QuerySql queries, boolean isEachOnce) {
    String columns = Select.columns(apply.types().size());
    String rows = " FROM " + storage.reference(apply.change()) + " WHERE w > 0";
    String copies =
        isEachOnce ? "SELECT " + columns + rows : queries.copies(columns, "SELECT *" + rows);
    return new Select(copies, apply.types(), false, false);
  }
}
