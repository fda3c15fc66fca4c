package dev.consort.planner.costs;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import java.util.Optional;

/** What is known of the tables that terms read. */
public interface Sizes {
  double rows(Table table);

  /** The profile of a table's column, which the field names whatever its atom. */
  Optional<Profile> profile(Table table, Expr.Field column);
}
