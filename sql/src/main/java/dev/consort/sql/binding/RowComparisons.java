package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.sql.rows.Logic;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.RowOf;
import java.util.List;
import java.util.stream.IntStream;

/** Binds the operators whose left side is a row, such as {@code (a, b) = (c, d)}. */
record RowComparisons(Expressions expressions) {
  static List<SqlExpression> written(SqlExpression row) {
    return row instanceof RowOf ? row.children() : List.of(row);
  }

  /** The values of a row, or of anything else as a row of one. */
  List<Expr> members(SqlExpression row) {
    return written(row).stream().map(expressions::part).toList();
  }

  Expr bind(OperatorCall call) {
    SqlExpression row = call.children().get(0);
    List<SqlExpression> others = call.children().subList(1, call.children().size());
    List<Expr> left = members(row);
    return switch (call.operator()) {
      case "=", "<>" -> compare(call.operator(), left, others.get(0));
      case "in" -> Logic.any(others.stream().map(other -> compare("=", left, other)).toList());
      default -> throw expressions.environment().unsupported("a row as a value", row);
    };
  }

  Expr compare(String operator, List<Expr> left, SqlExpression other) {
    List<Expr> right = members(other);
    if (left.size() != right.size()) {
      throw expressions
          .environment()
          .invalid("expected a row of " + left.size() + " values", other);
    }
    Expr equal =
        Logic.all(
            IntStream.range(0, left.size())
                .mapToObj(i -> Scalars.call("=", List.of(left.get(i), right.get(i))))
                .toList());
    return operator.equals("=") ? equal : Logic.not(equal);
  }
}
