package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.rows.Logic;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Subquery;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Binds the expressions that take subqueries, lists and rows. */
record Comparisons(Expressions expressions) {
  /** The value of a call, if it is one of these. */
  Optional<Expr> bind(SqlCall call) {
    if (Trees.isQuery(call)) {
      return Optional.of(
          expressions.subquery(
              call, (rows, context) -> Subquery.scalar(wide(rows, 1, call), context)));
    }
    boolean ofRows = call.operandCount() == 2 && call.operand(0).getKind() == SqlKind.ROW;
    return Optional.ofNullable(
        switch (call.getKind()) {
          case EXISTS -> expressions.subquery(call.operand(0), Subquery::exists);
          case IN -> in(call);
          case NOT_IN -> Logic.not(in(call));
          case SOME, ALL -> quantified(call);
          case EQUALS -> ofRows ? equal(call.operand(0), call.operand(1)) : null;
          case NOT_EQUALS -> ofRows ? Logic.not(equal(call.operand(0), call.operand(1))) : null;
          default -> null;
        });
  }

  private Expr in(SqlCall call) {
    SqlNode left = call.operand(0);
    SqlNode right = call.operand(1);
    if (Trees.isQuery(right)) {
      List<Expr> values = members(left).stream().map(expressions::compared).toList();
      return expressions.subquery(
          right, (rows, context) -> Subquery.in(values, wide(rows, values.size(), call), context));
    }
    List<SqlNode> choices = Trees.children(right);
    if (left.getKind() == SqlKind.ROW) {
      return Logic.any(choices.stream().map(choice -> equal(left, choice)).toList());
    }
    return new Scalars(expressions)
        .apply("in", Stream.concat(Stream.of(left), choices.stream()).toList());
  }

  /** {@code a < ALL q} is {@code NOT (a >= ANY q)}. */
  private Expr quantified(SqlCall call) {
    SqlNode query = call.operand(1);
    if (!Trees.isQuery(query)) {
      throw expressions.environment().unsupported("ANY or ALL of anything but a subquery", call);
    }
    boolean all = call.getKind() == SqlKind.ALL;
    SqlKind written = ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
    SqlKind comparison = all ? written.negateNullSafe() : written;
    Expr any;
    if (comparison == SqlKind.EQUALS) {
      any = in(call);
    } else {
      Expr left = expressions.compared(call.operand(0));
      any =
          expressions.subquery(
              query,
              (rows, context) -> Subquery.any(comparison.sql, left, wide(rows, 1, call), context));
    }
    return all ? Logic.not(any) : any;
  }

  private Expr equal(SqlNode left, SqlNode right) {
    List<SqlNode> first = members(left);
    List<SqlNode> second = members(right);
    if (first.size() != second.size()) {
      throw expressions
          .environment()
          .invalid("expected a row of " + first.size() + " values", right);
    }
    Scalars scalars = new Scalars(expressions);
    return Logic.all(
        IntStream.range(0, first.size())
            .mapToObj(i -> scalars.apply("=", List.of(first.get(i), second.get(i))))
            .toList());
  }

  private static List<SqlNode> members(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? Trees.children(node) : List.of(node);
  }

  private Rows wide(Rows rows, int columns, SqlNode place) {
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
