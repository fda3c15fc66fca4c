package dev.consort.project.provenance;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.project.sync.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Spells a lowered expression for a reader. A field, whose value is not known, is {@code _}. */
final class ExpressionText {
  private static final Map<Function, String> OPERATORS =
      Map.ofEntries(
          Map.entry(Function.AND, "and"),
          Map.entry(Function.OR, "or"),
          Map.entry(Function.EQUAL, "="),
          Map.entry(Function.SAME, "is"),
          Map.entry(Function.NOT_EQUAL, "!="),
          Map.entry(Function.LESS, "<"),
          Map.entry(Function.LESS_OR_EQUAL, "<="),
          Map.entry(Function.GREATER, ">"),
          Map.entry(Function.GREATER_OR_EQUAL, ">="),
          Map.entry(Function.ADD, "+"),
          Map.entry(Function.SUBTRACT, "-"),
          Map.entry(Function.MULTIPLY, "*"),
          Map.entry(Function.DIVIDE, "/"),
          Map.entry(Function.MODULO, "%"),
          Map.entry(Function.CONCAT, "||"),
          Map.entry(Function.LIKE, "like"));

  private ExpressionText() {}

  static String of(Expr expression) {
    return spell(expression, false);
  }

  private static String spell(Expr expression, boolean isOperand) {
    if (!(expression instanceof Expr.Call call)) {
      return expression instanceof Expr.Literal literal ? Values.literal(literal.value()) : "_";
    }
    Function function = call.function();
    List<Expr> arguments = call.arguments();
    if (function == Function.ATTEMPT || function == Function.CAST || function == Function.IS_TRUE) {
      return spell(arguments.get(0), isOperand);
    }
    String text;
    if (OPERATORS.containsKey(function)) {
      text =
          arguments.stream()
              .map(each -> spell(each, true))
              .collect(Collectors.joining(" " + OPERATORS.get(function) + " "));
    } else if (function == Function.IS_NULL || function == Function.IS_NOT_NULL) {
      text =
          spell(arguments.get(0), true)
              + (function == Function.IS_NULL ? " is null" : " is not null");
    } else {
      return arguments.stream()
          .map(ExpressionText::of)
          .collect(Collectors.joining(", ", function.name().toLowerCase(Locale.ROOT) + "(", ")"));
    }
    return isOperand ? "(" + text + ")" : text;
  }
}
