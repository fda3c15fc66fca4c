package dev.consort.algebra;

import dev.consort.algebra.values.Domain;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spells lowered expressions for people to read, as rules would write them. Casts are left out.
 *
 * @param fields what to write for each field, asked from left to right
 */
public record ExpressionText(java.util.function.Function<Expr.Field, String> fields) {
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
          Map.entry(Function.SHIFT, "+"),
          Map.entry(Function.DIFFERENCE, "-"),
          Map.entry(Function.MULTIPLY, "*"),
          Map.entry(Function.DIVIDE, "/"),
          Map.entry(Function.MODULO, "%"),
          Map.entry(Function.BIT_AND, "&"),
          Map.entry(Function.CONCAT, "||"),
          Map.entry(Function.LIKE, "like"));

  private static final Map<Function, String> SUFFIXES =
      Map.of(
          Function.IS_NULL, " is null",
          Function.IS_NOT_NULL, " is not null",
          Function.IS_TRUE, " is true");

  public String of(Expr expression) {
    return spell(expression, false);
  }

  /** Some expressions, with commas and in parentheses. */
  public String list(List<Expr> expressions) {
    return expressions.stream().map(this::of).collect(Collectors.joining(", ", "(", ")"));
  }

  /** A value of some {@link Type}, with no character that could drive a terminal. */
  public static String literal(@Nullable Object value) {
    Domain domain = value == null ? null : Domain.ofValue(value);
    return value == null || domain == null ? String.valueOf(value) : domain.literal(value);
  }

  private String spell(Expr expression, boolean isOperand) {
    if (expression instanceof Expr.Field field) {
      return fields.apply(field);
    } else if (expression instanceof Expr.Literal constant) {
      return literal(constant.value());
    }
    Expr.Call call = (Expr.Call) expression;
    Function function = call.function();
    List<Expr> arguments = call.arguments();
    String text;
    if (function == Function.ATTEMPT
        || function == Function.CAST
        || function == Function.CANONICAL
        || function == Function.NARROW
        || function == Function.FINITE) {
      return spell(arguments.get(0), isOperand);
    } else if (OPERATORS.containsKey(function)) {
      text =
          arguments.stream()
              .map(each -> spell(each, true))
              .collect(Collectors.joining(" " + OPERATORS.get(function) + " "));
    } else if (SUFFIXES.containsKey(function)) {
      text = spell(arguments.get(0), true) + SUFFIXES.get(function);
    } else {
      return function.name().toLowerCase(Locale.ROOT) + list(arguments);
    }
    return isOperand ? "(" + text + ")" : text;
  }
}
