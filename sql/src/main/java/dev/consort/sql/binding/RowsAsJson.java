package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.functions.JsonFunctions;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A whole row as the argument of {@code row_to_json}, {@code json_agg} and their like. */
final class RowsAsJson {
  private static final Set<String> TAKING_ROWS =
      Set.of("row_to_json", "to_json", "to_jsonb", "json_agg", "jsonb_agg");

  private RowsAsJson() {}

  /** The call's one argument as a JSON object, if that names a table of {@code FROM}. */
  static Optional<Expr> argumentOf(SqlExpression.FunctionCall call, Expressions expressions) {
    if (!TAKING_ROWS.contains(call.name()) || call.arguments().size() != 1) {
      return Optional.empty();
    }
    Environment environment = expressions.environment();
    SqlExpression argument = call.arguments().get(0);
    Identifier star;
    if (argument instanceof SqlExpression.AllColumns all && !all.name().isSimple()) {
      star = all.name();
    } else if (argument instanceof SqlExpression.ColumnName column
        && environment.scope().namesRow(column.name(), environment)) {
      star = new Identifier(List.of(column.name().last(), "*"), column.place());
    } else {
      return Optional.empty();
    }
    List<Named> columns = environment.scope().expand(star, environment);
    List<Expr> values = Named.values(columns);
    if (values.stream()
        .flatMap(Expr::fields)
        .anyMatch(environment.context().variables()::isPadded)) {
      throw environment.unsupported(
          "a whole row from the optional side of an outer join", argument);
    }
    return Optional.of(
        JsonFunctions.ofRow(
            columns.stream().map(Named::name).toList(),
            values.stream()
                .map(value -> environment.declared().padded(expressions.referenced(value, star)))
                .toList()));
  }
}
