package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rewrites.Overlaps;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.RowOf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Binds the operators whose left side is a row, such as {@code (a, b) = (c, d)}. */
record RowComparisons(Expressions expressions) {
  static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");

  static List<SqlExpression> written(SqlExpression row) {
    return row instanceof RowOf ? row.children() : List.of(row);
  }

  /** The values of a row, or of anything else as a row of one. */
  List<Expr> members(SqlExpression row) {
    return written(row).stream().map(expressions::part).toList();
  }

  Expr bind(OperatorCall call) {
    String operator = call.operator();
    SqlExpression row = call.children().get(0);
    List<SqlExpression> others = call.children().subList(1, call.children().size());
    if (COMPARISONS.contains(operator) && others.get(0) instanceof BracketedQuery query) {
      return new Comparisons(expressions).rowWith(row, operator, query);
    }
    List<Expr> left = members(row);
    return switch (operator) {
      case "=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from" ->
          compare(operator, left, others.get(0));
      case "in" ->
          ThreeValuedLogic.any(others.stream().map(other -> compare("=", left, other)).toList());
      case "is null", "is not null" ->
          ThreeValuedLogic.all(
              left.stream().map(member -> Functions.call(operator, member)).toList());
      case "between" -> between(left, others.get(0), others.get(1));
      case "between symmetric" ->
          Functions.call(
              "or",
              between(left, others.get(0), others.get(1)),
              between(left, others.get(1), others.get(0)));
      case "overlaps" -> {
        List<Expr> right = members(others.get(0));
        if (left.size() != 2 || right.size() != 2) {
          throw expressions.environment().invalid(Overlaps.FORM, call);
        }
        yield Overlaps.of(left, right);
      }
      default -> throw expressions.environment().unsupported("a row as a value", row);
    };
  }

  private Expr between(List<Expr> row, SqlExpression low, SqlExpression high) {
    return Functions.call("and", compare(">=", row, low), compare("<=", row, high));
  }

  Expr compare(String operator, List<Expr> left, SqlExpression other) {
    List<Expr> right = members(other);
    if (left.size() != right.size() || left.isEmpty()) {
      String size = left.size() == 1 ? "one value" : "a row of " + left.size() + " values";
      throw expressions.environment().invalid("expected " + size, other);
    }
    List<Expr> others = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      others.add(
          new ScalarCalls(expressions)
              .operands(operator, List.of(left.get(i), right.get(i)))
              .get(1));
    }
    return compare(operator, left, others);
  }

  /** The first pair that is unequal or holds a null decides an order. */
  static Expr compare(String operator, List<Expr> left, List<Expr> right) {
    int last = left.size() - 1;
    BiFunction<String, Integer, Expr> pair =
        (test, i) -> ScalarCalls.adapting(test, List.of(left.get(i), right.get(i)));
    if (operator.matches("[<>]=?")) {
      Expr rest = pair.apply(operator, last);
      for (int i = last - 1; i >= 0; i--) {
        Expr tied = Functions.call("and", pair.apply("=", i), rest);
        rest = Functions.call("or", pair.apply(operator.substring(0, 1), i), tied);
      }
      return rest;
    }
    String equality = operator.startsWith("is") ? "is not distinct from" : "=";
    Expr equal =
        ThreeValuedLogic.all(
            IntStream.rangeClosed(0, last).mapToObj(i -> pair.apply(equality, i)).toList());
    return operator.equals(equality) ? equal : ThreeValuedLogic.not(equal);
  }
}
