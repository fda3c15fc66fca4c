package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.rules.syntax.Expression;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives written values their types. Null is typed as text until something takes it. */
final class Constants {
  private static final int LONGEST_NUMERAL = 100;
  private static final int DIGITS_OF_ANY_INT = 18;
  private static final String DAY = "(?!0000)\\d{4}-\\d\\d-\\d\\d";
  private static final Pattern DATE = Pattern.compile(DAY);
  private static final Pattern TIMESTAMP =
      Pattern.compile(DAY + "([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?");
  private static final Pattern NOT_ZERO = Pattern.compile("^[-0.]*[1-9]");
  private static final List<String> NAMED_FLOATS = List.of("NaN", "Infinity", "-Infinity");

  private Constants() {}

  static boolean isConstant(Expression expression) {
    return expression instanceof Expression.Constant
        || expression instanceof Expression.Numeral
        || namedFloat(expression) != null
        || (expression instanceof Expression.Call call
            && (call.name().key().equals("date") || call.name().key().equals("timestamp"))
            && soleText(call) != null);
  }

  /** The value of {@code to_float("NaN")} and its like, which no numeral spells. */
  private static @Nullable Double namedFloat(Expression expression) {
    String text =
        expression instanceof Expression.Call call && call.name().key().equals("to_float")
            ? soleText(call)
            : null;
    return text != null && NAMED_FLOATS.contains(text) ? Double.valueOf(text) : null;
  }

  /** The text in {@code f("text")}. */
  static @Nullable String soleText(Expression.Call call) {
    return call.arguments().size() == 1
            && call.arguments().get(0).column() == null
            && call.arguments().get(0).value() instanceof Expression.Constant constant
            && constant.value() instanceof String text
        ? text
        : null;
  }

  /** The value of what {@link #isConstant}, or null with a problem. */
  static Expr.@Nullable Literal read(Expression expression, List<Problem> problems) {
    if (expression instanceof Expression.Constant constant) {
      Object value = constant.value();
      return new Expr.Literal(value, value instanceof Boolean ? Type.BOOL : Type.TEXT);
    }
    Double named = namedFloat(expression);
    if (named != null) {
      return new Expr.Literal(named, Type.FLOAT);
    }
    Expr.Literal literal;
    Problem problem;
    if (expression instanceof Expression.Numeral numeral) {
      literal = number(numeral.text());
      if (literal != null) {
        return literal;
      }
      problem =
          Problem.of(Problem.Category.TYPE, "this number is out of range")
              .withHelp("a decimal has at most 38 digits, and a float lies within ±1.7e308");
    } else {
      Expression.Call call = (Expression.Call) expression;
      String text = String.valueOf(soleText(call));
      boolean isDate = call.name().key().equals("date");
      literal = moment(text, isDate);
      if (literal != null) {
        return literal;
      }
      problem =
          Problem.of(Problem.Category.TYPE, "\"" + text + "\" is not a " + call.name().key())
              .withHelp("write it as " + (isDate ? "2026-01-31" : "2026-01-31 12:00:00"));
    }
    problems.add(problem.at(expression.place()));
    return null;
  }

  private static Expr.@Nullable Literal number(String text) {
    if (text.length() > LONGEST_NUMERAL) {
      return null;
    }
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      double value = Double.parseDouble(text) + 0.0; // The sum turns -0 into 0.
      boolean lost = Double.isInfinite(value) || (value == 0 && NOT_ZERO.matcher(text).find());
      return lost ? null : new Expr.Literal(value, Type.FLOAT);
    }
    if (text.length() <= DIGITS_OF_ANY_INT && text.indexOf('.') < 0) {
      return new Expr.Literal(Long.parseLong(text), Type.INT);
    }
    BigDecimal value = new BigDecimal(text);
    if (value.scale() == 0 && value.unscaledValue().bitLength() < Long.SIZE) {
      return new Expr.Literal(value.longValueExact(), Type.INT);
    }
    int precision = Math.max(value.precision(), value.scale());
    return precision > Type.MAX_PRECISION
        ? null
        : new Expr.Literal(value, Type.decimal(precision, value.scale()));
  }

  private static Expr.@Nullable Literal moment(String text, boolean isDate) {
    if (!(isDate ? DATE : TIMESTAMP).matcher(text).matches() && Infinite.named(text) == null) {
      return null;
    }
    try {
      Type type = isDate ? Type.DATE : Type.TIMESTAMP;
      return new Expr.Literal(Domain.of(type).parse(text), type);
    } catch (ConsortException notInTheCalendar) {
      return null;
    }
  }
}
