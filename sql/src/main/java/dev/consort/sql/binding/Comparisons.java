package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Logic;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Subquery;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.Quantified;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Binds the expressions that take subqueries and arrays. */
record Comparisons(Expressions expressions) {
  private static final Map<String, String> OPPOSITES =
      Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

  Expr scalar(BracketedQuery query) {
    return expressions.subquery(
        query.query(), (rows, context) -> Subquery.scalar(wide(rows, 1, query), context));
  }

  /** {@code a < ALL q} is {@code NOT (a >= ANY q)}. */
  Expr quantified(Quantified test) {
    if (!(test.many() instanceof BracketedQuery query)) {
      return ofArray(test);
    }
    String comparison = test.all() ? OPPOSITES.get(test.operator()) : test.operator();
    if (comparison == null || !OPPOSITES.containsKey(comparison)) {
      throw expressions.environment().unsupported("`" + test.operator() + "` of a subquery", test);
    }
    Expr any;
    if (comparison.equals("=")) {
      List<Expr> values =
          RowComparisons.written(test.left()).stream().map(expressions::compared).toList();
      any =
          expressions.subquery(
              query.query(),
              (rows, context) -> Subquery.in(values, wide(rows, values.size(), test), context));
    } else {
      Expr left = expressions.compared(test.left());
      any =
          expressions.subquery(
              query.query(),
              (rows, context) -> Subquery.any(comparison, left, wide(rows, 1, test), context));
    }
    return test.all() ? Logic.not(any) : any;
  }

  /** An array whose elements are written out is a list of tests. */
  private Expr ofArray(Quantified test) {
    List<SqlExpression> elements = ArrayElements.of(test.many(), expressions.environment());
    if (!elements.isEmpty() && test.operator().equals(test.all() ? "<>" : "=")) {
      List<SqlExpression> operands =
          Stream.concat(Stream.of(test.left()), elements.stream()).toList();
      Expr found = expressions.part(new OperatorCall("in", operands, test.place()));
      return test.all() ? Logic.not(found) : found;
    }
    Expr left = expressions.part(test.left());
    List<Expr> tests =
        elements.stream()
            .map(element -> Scalars.call(test.operator(), List.of(left, expressions.part(element))))
            .map(result -> Functions.coerce(result, Type.BOOL))
            .toList();
    return test.all() ? Logic.all(tests) : Logic.any(tests);
  }

  private Rows wide(Rows rows, int columns, Located place) {
    int found = rows.variables().size();
    if (found != columns) {
      String message =
          "the subquery must give %d column%s, not %d"
              .formatted(columns, columns == 1 ? "" : "s", found);
      throw expressions.environment().problem(Category.ARITY, message, place).exception();
    }
    return rows;
  }
}
