package dev.consort.planner.rewriting;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.planner.costs.Sizes;
import java.util.List;

/** The stored results that a rewriting may read, and what is known of them. */
public interface Stock extends Sizes {
  /** The views that have a term which reads this table. */
  List<View> viewsReading(Table table);

  /** The views that a table holds. */
  List<View> viewsIn(Table table);

  boolean canBeNull(Table table, int column);

  /** Whether it is known for certain that no two rows agree on these fields of atom 0. */
  boolean isKey(Table table, List<Expr> columns);
}
