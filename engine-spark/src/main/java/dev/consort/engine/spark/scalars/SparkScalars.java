package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.Interval;
import dev.consort.engine.scalars.Scalars;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renders expressions in Spark's SQL. */
public final class SparkScalars implements Scalars {
  private static final Set<String> NATIVE_PARTS = Set.of("year", "quarter", "month", "day");

  @Override
  public String render(Expr expression) {
    if (expression instanceof Expr.Field field) {
      return "a" + field.atom() + "." + Select.column(field.column());
    } else if (expression instanceof Expr.Literal literal) {
      return literal(literal.value(), literal.type());
    }
    var call = (Expr.Call) expression;
    String spelled = hasInfinity(call) || needsJava(call) ? null : spelling(call);
    if (spelled != null) {
      return spelled;
    }
    List<Expr.Field> fields = call.fields().distinct().toList();
    return JavaFunction.sql(
        call.substitute(field -> new Expr.Field(0, fields.indexOf(field), field.type())),
        fields.stream().map(this::render).toList());
  }

  /** No column holds one here, but {@code isfinite} and its like compare with one. */
  private static boolean hasInfinity(Expr.Call call) {
    return call.arguments().stream()
        .anyMatch(argument -> Infinite.of(Literals.value(argument)) != null);
  }

  /** Spark fails in its own ways, and reorders {@code AND} and {@code OR}. */
  private static boolean needsJava(Expr.Call call) {
    Function function = call.function();
    return (function == Function.AND || function == Function.OR)
        ? call.canFail()
        : function != Function.DATE_PART && function.canFail(call);
  }

  /** Whether some rendered expression in the SQL may give an interval. */
  public static boolean makesIntervals(String sql) {
    return sql.contains(SparkTypes.of(Type.INTERVAL).sql());
  }

  public static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static String literal(@Nullable Object value, Type type) {
    SparkTypes.requireFinite(value);
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    } else if (value instanceof String text) {
      return quote(text);
    } else if (value instanceof Interval span) {
      return SparkTypes.cast(quote(IntervalText.encode(span)), type);
    } else if (value instanceof Long number && number >= 0) {
      return number + "L";
    }
    String text = value instanceof BigDecimal number ? number.toPlainString() : "" + value;
    return SparkTypes.cast(value == null ? "NULL" : "'" + text + "'", type);
  }

  /** Spark's own spelling of a call that cannot fail, or null if it has none. */
  private @Nullable String spelling(Expr.Call call) {
    List<String> arguments = call.arguments().stream().map(this::render).toList();
    String first = arguments.get(0);
    String all = String.join(", ", arguments);
    Type type = call.type();
    return switch (call.function()) {
      case AND, OR -> infix(call.function().name(), arguments);
      case NOT -> "(NOT " + first + ")";
      case EQUAL -> infix("=", arguments);
      case NOT_EQUAL -> infix("<>", arguments);
      case LESS -> infix("<", arguments);
      case LESS_OR_EQUAL -> infix("<=", arguments);
      case GREATER -> infix(">", arguments);
      case GREATER_OR_EQUAL -> infix(">=", arguments);
      case SAME -> infix("<=>", arguments);
      case IS_NULL -> "(" + first + " IS NULL)";
      case IS_NOT_NULL -> "(" + first + " IS NOT NULL)";
      case IS_TRUE -> "(" + first + " IS TRUE)";
      case IN -> "(" + first + " IN (" + all.substring(first.length() + ", ".length()) + "))";
      case CASE -> choice(arguments);
      case COALESCE, GREATEST, LEAST ->
          arguments.size() == 1 ? first : call.function() + "(" + all + ")";
      case FINITE -> first;
      case NEXT_RANK -> "(" + first + " + 1L)";
      case CAST ->
          castsAlike(call.arguments().get(0).type(), type) ? SparkTypes.cast(first, type) : null;
      case ADD -> exact(call, "+", arguments);
      case SUBTRACT -> exact(call, "-", arguments);
      case MULTIPLY -> exact(call, "*", arguments);
      case MODULO -> exact(call, "%", arguments);
      case DIVIDE -> type.equals(Type.INT) ? infix("div", arguments) : null;
      case CONCAT -> "concat(" + all + ")";
      case LENGTH, OCTET_LENGTH -> SparkTypes.cast(call.function() + "(" + first + ")", type);
      case STARTS_WITH -> "startswith(" + all + ")";
      case INTERVAL ->
          SparkTypes.cast(
              quote(
                  IntervalText.encode((Interval) Objects.requireNonNull(Evaluator.constant(call)))),
              type);
      case DATE_TRUNC ->
          unit(call).equals("decade") ? null : SparkTypes.cast("date_trunc(" + all + ")", type);
      case DATE_PART ->
          NATIVE_PARTS.contains(unit(call)) && !call.arguments().get(1).type().equals(Type.INTERVAL)
              ? SparkTypes.cast(unit(call) + "(" + arguments.get(1) + ")", type)
              : null;
      default -> null;
    };
  }

  private static boolean castsAlike(Type from, Type to) {
    return switch (from.kind()) {
      case INT -> true;
      case DECIMAL -> to.isDecimal() || to.equals(Type.FLOAT);
      case DATE, TIMESTAMP -> !to.equals(Type.TEXT);
      case TEXT,
          FLOAT,
          BOOL,
          INTERVAL,
          REAL,
          NUMERIC,
          TIMESTAMPTZ,
          TIME,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          ARRAY,
          FOREIGN ->
          false;
    };
  }

  /**
   * Spark's decimals keep every place, so they have no room for a product that is to be rounded.
   */
  private static @Nullable String exact(Expr.Call call, String operator, List<String> arguments) {
    Type type = call.type();
    int places = call.arguments().stream().mapToInt(argument -> argument.type().scale()).sum();
    boolean rounds = call.function() == Function.MULTIPLY && places > type.scale();
    return type.equals(Type.INT) || (type.isDecimal() && !rounds)
        ? SparkTypes.cast(infix(operator, arguments), type)
        : null;
  }

  private static String choice(List<String> arguments) {
    int last = arguments.size() - 1;
    return last == 0
        ? arguments.get(0)
        : IntStream.range(0, last / 2)
            .mapToObj(at -> " WHEN " + arguments.get(2 * at) + " THEN " + arguments.get(2 * at + 1))
            .collect(Collectors.joining("", "CASE", " ELSE " + arguments.get(last) + " END"));
  }

  private static String infix(String operator, List<String> arguments) {
    return "(" + String.join(" " + operator + " ", arguments) + ")";
  }

  private static String unit(Expr.Call call) {
    return String.valueOf(Literals.value(call.arguments().get(0)));
  }
}
