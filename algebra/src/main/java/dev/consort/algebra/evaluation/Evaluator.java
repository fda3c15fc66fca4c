package dev.consort.algebra.evaluation;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns an expression into a tree of closures, once. All that depends only on functions, types and
 * literals is settled here, so a row pays for the operations alone.
 *
 * <pre>{@code
 * Scalar<Object[]> total = Evaluator.compile(expression, field -> row -> row[field.column()]);
 * total.of(new Object[] {2L, 3L});
 * }</pre>
 */
public final class Evaluator {
  private Evaluator() {}

  /** Compiles an expression, given a way to read each of its fields from a row. */
  public static <R> Scalar<R> compile(
      Expr expression, java.util.function.Function<Expr.Field, Scalar<R>> fields) {
    if (expression instanceof Expr.Field field) {
      return fields.apply(field);
    } else if (expression instanceof Expr.Literal literal) {
      Object value =
          literal.value() instanceof BigDecimal number && literal.type().isDecimal()
              ? number.setScale(literal.type().scale(), RoundingMode.HALF_UP)
              : literal.value();
      return row -> value;
    }
    var call = (Expr.Call) expression;
    List<Scalar<R>> arguments = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      arguments.add(compile(argument, fields));
    }
    return apply(new CompiledCall<>(call, arguments));
  }

  /** The value of an expression that reads no field. */
  public static @Nullable Object constant(Expr expression) {
    Scalar<Expr> compiled =
        compile(
            expression,
            field -> {
              throw new IllegalArgumentException("not a constant: " + expression);
            });
    return compiled.of(expression);
  }

  /** PostgreSQL's order of a type's values, none of which may be null. */
  public static Comparator<Object> order(Type type) {
    return Domain.of(type);
  }

  private static <R> Scalar<R> apply(CompiledCall<R> call) {
    return switch (call.call().function()) {
      case AND -> LogicOperations.connective(call, false);
      case OR -> LogicOperations.connective(call, true);
      case NOT -> call.unary((Boolean truth) -> !truth);
      case EQUAL -> LogicOperations.comparison(call, false, true, false);
      case NOT_EQUAL -> LogicOperations.comparison(call, true, false, true);
      case LESS -> LogicOperations.comparison(call, true, false, false);
      case LESS_OR_EQUAL -> LogicOperations.comparison(call, true, true, false);
      case GREATER -> LogicOperations.comparison(call, false, false, true);
      case GREATER_OR_EQUAL -> LogicOperations.comparison(call, false, true, true);
      case SAME -> LogicOperations.same(call);
      case IS_NULL -> LogicOperations.test(call, Objects::isNull);
      case IS_NOT_NULL -> LogicOperations.test(call, Objects::nonNull);
      case IS_TRUE -> LogicOperations.test(call, Boolean.TRUE::equals);
      case EVALUATES -> LogicOperations.test(call, value -> true);
      case CASE -> LogicOperations.choice(call);
      case COALESCE -> LogicOperations.coalesce(call);
      case GREATEST -> LogicOperations.greatest(call, order(call.type()));
      case LEAST -> LogicOperations.greatest(call, order(call.type()).reversed());
      case ATTEMPT -> LogicOperations.attempt(call.argument(0));
      case IN -> LogicOperations.among(call);
      case NEXT_RANK -> call.unary((Long rank) -> rank + 1);
      case COMPARE ->
          call.binary((BigDecimal left, BigDecimal right) -> (long) left.compareTo(right));
      case FAIL ->
          call.unary(
              (String message) -> {
                throw ValueFailure.saying(message);
              });
      case CAST -> call.unary(CastOperations.between(call.type(0), call.type()));

      case NARROW -> CastOperations.narrow(call);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, ABS, SIGN, FLOOR, CEIL, ROUND, TRUNC ->
          ArithmeticOperations.of(call);
      // Strict, so that the machine that removes a row computes it as the one that added it did.
      case SQRT -> call.unary(FloatOperations::sqrt);
      case CBRT -> call.unary(StrictMath::cbrt);
      case EXP -> call.unary(FloatOperations::exp);
      case LN -> call.unary((Double x) -> StrictMath.log(FloatOperations.positive(x)));
      case LOG10 -> call.unary((Double x) -> StrictMath.log10(FloatOperations.positive(x)));
      case POWER -> call.binary(FloatOperations::power);
      case SIN -> call.unary((Double x) -> StrictMath.sin(FloatOperations.angle(x)));
      case COS -> call.unary((Double x) -> StrictMath.cos(FloatOperations.angle(x)));
      case TAN -> call.unary((Double x) -> StrictMath.tan(FloatOperations.angle(x)));
      case ASIN -> call.unary((Double x) -> StrictMath.asin(FloatOperations.sine(x)));
      case ACOS -> call.unary((Double x) -> StrictMath.acos(FloatOperations.sine(x)));
      case ATAN -> call.unary(StrictMath::atan);
      case ATAN2 -> call.binary((Double y, Double x) -> StrictMath.atan2(y, x) + 0.0);

      case LENGTH -> call.unary(TextOperations::length);
      case OCTET_LENGTH -> call.unary(TextOperations::octetLength);
      case CONCAT -> TextOperations.concat(call);
      case LOWER -> call.unary(Letters::lower);
      case UPPER -> call.unary(Letters::upper);
      case INITCAP -> call.unary(Letters::capitalised);
      case SUBSTR ->
          call.size() == 2
              ? call.binary(TextOperations::from)
              : call.ternary(TextOperations::substring);
      case LEFT -> call.binary(TextOperations::left);
      case RIGHT -> call.binary(TextOperations::right);
      case STRPOS -> call.binary(TextOperations::position);
      case BIT_AND -> call.binary((Long x, Long y) -> x & y);
      case STARTS_WITH -> call.binary((String text, String prefix) -> text.startsWith(prefix));
      case REPLACE -> call.ternary(TextOperations::replace);
      case TRANSLATE -> call.ternary(TextOperations::translate);
      case BTRIM -> call.binary(TextOperations::trim);
      case LTRIM -> call.binary(TextOperations::trimStart);
      case RTRIM -> call.binary(TextOperations::trimEnd);
      case LPAD -> call.ternary(TextOperations::padStart);
      case RPAD -> call.ternary(TextOperations::padEnd);
      case REPEAT -> call.binary(TextOperations::repeat);
      case REVERSE -> call.unary((String text) -> new StringBuilder(text).reverse().toString());
      case SPLIT_PART -> call.ternary(TextOperations::splitPart);
      case ASCII -> call.unary((String text) -> text.isEmpty() ? 0L : text.codePointAt(0));
      case CHR -> call.unary(TextOperations::character);
      case MD5 -> call.unary(TextOperations::md5);
      case LIKE -> PatternOperations.like(call);
      case MATCHES -> PatternOperations.matches(call);
      case REGEXP_GROUP -> PatternOperations.group(call);
      case REGEXP_REPLACE -> PatternOperations.replace(call);

      case INTERVAL -> TimeOperations.interval(call);
      case SHIFT -> TimeOperations.shift(call);
      case FINITE -> call.unary((Object moment) -> Infinite.of(moment) == null ? moment : null);
      case DIFFERENCE ->
          call.type().equals(Type.INT)
              ? call.binary(TimeOperations::daysBetween)
              : call.binary(TimeOperations::difference);
      case AGE -> call.binary(TimeOperations::age);
      case MAKE_DATE -> call.ternary(TimeOperations::date);
      case DATE_TRUNC -> TimeOperations.truncate(call);
      case DATE_PART -> TimeOperations.part(call);
      case AT_ZONE -> TimeOperations.atZone(call);
      case CANONICAL -> call.unary(Domain.of(call.type())::canonical);
      case STORED_TEXT -> call.unary(Domain.of(call.type(0))::exactText);
      case RESTORE -> call.unary(Domain.of(call.type())::restore);
      case NUMERIC_PART -> call.binary(NumericOperations::part);
      case NUMERIC_OF_PARTS -> NumericOperations.ofParts(call);
      case ARRAY_OF -> ArrayOperations.of(call);
      case ARRAY_GET -> call.binary(ArrayOperations::element);
      case ARRAY_SLICE -> call.ternary(ArrayOperations::slice);
      case CARDINALITY -> call.unary((ArrayValue array) -> (long) array.size());
      case ARRAY_CONCAT -> ArrayOperations.concat(call);
      case ARRAY_POSITION -> call.withOptional(ArrayOperations::position);
      case ARRAY_REMOVE -> call.withOptional(ArrayOperations::without);
      case ARRAY_POSITIONS -> call.withOptional(ArrayOperations::positions);
      case ARRAY_REPLACE -> ArrayOperations.replace(call);
      case ARRAY_CONTAINS -> call.binary(ArrayOperations::contains);
      case ARRAY_OVERLAPS -> call.binary(ArrayOperations::overlap);
      case ARRAY_SORT -> call.binary(ArrayOperations::sorted);
      case ARRAY_MODE -> call.unary(ArrayOperations::mostFrequent);
      case ARRAY_TO_STRING -> ArrayOperations.joined(call);
      case STRING_TO_ARRAY -> call.withOptional(ArrayOperations::split);
      case REGEXP_SPLIT -> PatternOperations.split(call);
      case REGEXP_ALL -> PatternOperations.all(call);
      case ARRAY_LINES -> ArrayOperations.lines(call);
      case TO_JSON ->
          call.unary(
              CastOperations.onElements(
                  JsonOperations.writer(call.type(0).element()), call.type()));
      case JSON_TYPE -> call.unary(JsonDocument::kind);
      case JSON_GET -> JsonOperations.get(call);
      case JSON_PATH -> call.binary(JsonOperations::at);
      case JSON_TEXT -> call.unary(JsonOperations::text);
      case JSON_KEYS -> call.unary(JsonOperations::keys);
      case JSON_VALUES ->
          call.unary((JsonDocument json) -> JsonOperations.values(json, call.type()));
      case JSON_CONTAINS -> call.binary(JsonOperations::contains);
      case JSON_HAS_ANY ->
          call.binary(
              (JsonDocument json, ArrayValue keys) -> JsonOperations.hasKeys(json, keys, false));
      case JSON_HAS_ALL ->
          call.binary(
              (JsonDocument json, ArrayValue keys) -> JsonOperations.hasKeys(json, keys, true));
      case JSON_CONCAT -> call.binary(JsonOperations::concat);
      case JSON_DELETE -> call.binary(JsonOperations::without);
      case JSON_DELETE_PATH ->
          call.binary(
              (JsonDocument json, ArrayValue path) ->
                  JsonOperations.edited(json, path, null, false));
      case JSON_SET -> JsonOperations.set(call);
      case JSON_STRIP_NULLS -> call.unary(JsonOperations::withoutNulls);
    };
  }
}
