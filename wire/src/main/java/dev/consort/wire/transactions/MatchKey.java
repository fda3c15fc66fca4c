package dev.consort.wire.transactions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some columns by which rows are found.
 *
 * @param types of those columns
 * @param isLoose whether values count as one where SQL holds them equal, as it does 1.0 and 1.00
 */
public record MatchKey(List<Integer> columns, List<Type> types, boolean isLoose) {
  /** A row's values of it, in one form for all that count as one. */
  public List<@Nullable Object> of(@Nullable Object[] row) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int at = 0; at < values.length; at++) {
      Object value = row[columns.get(at)];
      values[at] =
          value != null && isLoose && types.get(at).hasVariants()
              ? Evaluator.constant(Functions.key(Literals.of(value, types.get(at))))
              : value;
    }
    return Arrays.asList(values);
  }

  /** One of those values, for the row of atom 0. */
  Expr part(int at) {
    Expr column = new Expr.Field(0, columns.get(at), types.get(at));
    return isLoose && column.type().hasVariants() ? Functions.key(column) : column;
  }
}
