package dev.consort.sql.binding;

import dev.consort.algebra.Type;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Works out a percentile's fraction with all the digits of a float. With a quotient's 16 places,
 * two thirds of three rows would be more than two.
 */
record Fractions(Expressions expressions) {
  BigDecimal of(SqlExpression node) {
    BigDecimal rounded = expressions.constant(node);
    double unrounded = asFloat(node);
    return Double.isFinite(unrounded) ? BigDecimal.valueOf(unrounded) : rounded;
  }

  private double asFloat(SqlExpression node) {
    if (!type(node).equals(Type.FLOAT)) {
      return asDecimal(node).doubleValue();
    }
    if (node instanceof CastTo cast && type(cast.value()).isDecimal()) {
      return asFloat(cast.value());
    }
    if (!(node instanceof OperatorCall call) || !isArithmetic(call)) {
      return expressions.constant(node).doubleValue();
    }
    double left = asFloat(call.children().get(0));
    double right = asFloat(call.children().get(1));
    return switch (call.operator()) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      default -> left / right;
    };
  }

  private BigDecimal asDecimal(SqlExpression node) {
    if (!(node instanceof OperatorCall call) || !isArithmetic(call) || !type(call).isDecimal()) {
      return expressions.constant(node);
    }
    BigDecimal left = asDecimal(call.children().get(0));
    BigDecimal right = asDecimal(call.children().get(1));
    return switch (call.operator()) {
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right);
      default ->
          right.signum() == 0
              ? expressions.constant(node)
              : left.divide(right, MathContext.DECIMAL128);
    };
  }

  private boolean isArithmetic(SqlExpression node) {
    return node instanceof OperatorCall call
        && call.operator().matches("[-+*/]")
        && call.children().size() == 2
        && call.children().stream().allMatch(child -> type(child).isNumber());
  }

  private Type type(SqlExpression node) {
    return expressions.bind(node).type();
  }
}
