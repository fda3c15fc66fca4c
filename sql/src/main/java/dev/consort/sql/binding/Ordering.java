package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.groups.SortKey;
import dev.consort.sql.rows.Inputs;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One entry of an {@code ORDER BY}. */
public record Ordering(Expr value, boolean descending, boolean nullsFirst) {
  private static final Set<SqlKind> NULL_ORDERS = Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  static Ordering of(SqlNode entry, Function<SqlNode, Expr> bind) {
    SqlNode directed = unwrap(entry, NULL_ORDERS);
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    boolean nullsFirst =
        entry.isA(NULL_ORDERS) ? entry.getKind() == SqlKind.NULLS_FIRST : descending;
    return new Ordering(bind.apply(expressionOf(entry)), descending, nullsFirst);
  }

  static SqlNode expressionOf(SqlNode entry) {
    return unwrap(unwrap(entry, NULL_ORDERS), Set.of(SqlKind.DESCENDING));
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

  private static SqlNode unwrap(SqlNode node, Set<SqlKind> kinds) {
    return node.isA(kinds) ? ((SqlCall) node).operand(0) : node;
  }
}
