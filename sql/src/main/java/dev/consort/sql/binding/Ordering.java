package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.groups.SortKey;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import java.util.List;
import java.util.function.Function;

/** One entry of an {@code ORDER BY}. */
public record Ordering(Expr value, boolean descending, boolean nullsFirst) {
  static Ordering of(SortEntry entry, Function<SqlExpression, Expr> bind) {
    return new Ordering(bind.apply(entry.value()), entry.descending(), entry.nullsFirst());
  }

  /** The order as positions among some inputs, which gain the values that they lack. */
  static List<SortKey> keys(List<Ordering> order, Inputs inputs) {
    return order.stream()
        .map(entry -> new SortKey(inputs.add(entry.value), entry.descending, entry.nullsFirst))
        .toList();
  }

  Ordering by(Expr other) {
    return new Ordering(other, descending, nullsFirst);
  }
}
