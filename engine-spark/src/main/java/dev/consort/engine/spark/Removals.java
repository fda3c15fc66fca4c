package dev.consort.engine.spark;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Files never change, so removing rows rewrites those files that hold any. */
record Removals(Dialect dialect, Tables tables, Jobs jobs, ScratchSpace workspace) {
  private static final String TARGET = "target";
  private static final String KEYS = "keys";

  /** The part of a table that may match some keys, and the SQL of a match. */
  private record Affected(TableRows rows, TableRows keys, String match) {}

  void remove(Step.Remove remove) {
    if (tables.count(remove.target()) > 0 && tables.count(remove.keys()) > 0) {
      Affected affected = affected(remove.target(), remove.keys(), remove.match());
      replace(remove.target(), affected, unmatched(affected));
    }
  }

  /** Removes the copies that a change deletes, which are so many. */
  void remove(Step.Apply apply, long deleted) {
    if (tables.count(apply.bag()) == 0) {
      return;
    }
    List<Expr> match = new ArrayList<>(apply.match());
    match.add(Expr.test(Function.LESS, Expr.Field.tally(1), Expr.of(0)));
    Affected affected = affected(apply.bag(), apply.change(), match);
    TableRows left = unmatched(affected);
    // Numbering the copies takes a shuffle, and is needed only if some of them stay.
    boolean sparesCopies = affected.rows().count() - left.count() > deleted;
    replace(apply.bag(), affected, sparesCopies ? left.plus(spared(apply, affected)) : left);
  }

  private Affected affected(Table table, Table keyTable, List<Expr> match) {
    TableRows keys = tables.get(keyTable);
    String on = dialect.scalars().all(match);
    TableRows rows = FilePruning.matching(tables.get(table), keys, match);
    // Finding the very files takes a job, which is more than rewriting as many rows as the keys.
    if (rows.files().size() > 1 && !workspace.isFew(rows) && rows.count() > keys.count()) {
      rows = jobs.meeting(rows, keys, on);
    }
    return new Affected(rows, keys, on);
  }

  private TableRows unmatched(Affected affected) {
    return affected.rows().count() == 0
        ? affected.rows()
        : compute(
            "SELECT a0.* FROM %s a0 ANTI JOIN %s a1 ON %s"
                .formatted(Jobs.reference(TARGET), Jobs.reference(KEYS), affected.match()),
            affected);
  }

  /** The copies that remain of the rows that lose some. */
  private TableRows spared(Step.Apply apply, Affected affected) {
    String numbered =
        "SELECT a0.*, a1.w AS lost, row_number() OVER (PARTITION BY %s ORDER BY a1.w) AS copy FROM %s a0 JOIN %s a1 ON %s"
            .formatted(
                Select.columns(apply.types().size()).replace("c", "a1.c"),
                Jobs.reference(TARGET),
                Jobs.reference(KEYS),
                affected.match());
    return compute(
        "SELECT %s FROM (%s) s WHERE copy > -lost"
            .formatted(String.join(", ", affected.rows().shape().names()), numbered),
        affected);
  }

  private TableRows compute(String sql, Affected affected) {
    return jobs.compute(
        sql, affected.rows().shape(), Map.of(TARGET, affected.rows(), KEYS, affected.keys()));
  }

  private void replace(Table table, Affected affected, TableRows left) {
    if (left.count() < affected.rows().count()) {
      tables.put(
          table, workspace.settle(tables.get(table).filesOutside(affected.rows()).plus(left)));
    }
  }
}
