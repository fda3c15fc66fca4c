package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.SortKey;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import java.util.List;
import java.util.function.Function;

/** One entry of an {@code ORDER BY}. */
public record Ordering(Expr value, boolean descending, boolean nullsFirst) {
  static Ordering of(SortEntry entry, Function<SqlExpression, Expr> bind, Environment environment) {
    var ordering = new Ordering(bind.apply(entry.value()), entry.descending(), entry.nullsFirst());
    environment.at(
        entry.value(),
        () -> {
          environment.declared().requireOrder(List.of(ordering.value));
          return ordering.key();
        });
    return ordering;
  }

  /** What is sorted, so that equal values tie. */
  public Expr key() {
    return Functions.key(value);
  }

  /** The order as positions among some inputs, which gain the values that they lack. */
  static List<SortKey> keys(List<Ordering> order, Inputs inputs) {
    return order.stream()
        .map(entry -> new SortKey(inputs.add(entry.key()), entry.descending, entry.nullsFirst))
        .toList();
  }

  Ordering by(Expr other) {
    return new Ordering(other, descending, nullsFirst);
  }
}
