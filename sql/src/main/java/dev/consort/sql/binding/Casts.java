package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.values.Domain;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's type names, and its numeric literals. */
final class Casts {
  /** What a {@code numeric} with no precision is, where the value brings no scale of its own. */
  private static final Type ANY_NUMBER = Type.decimal(Type.MAX_PRECISION, 16);

  private static final Type ANY_INT = Type.decimal(19, 0);
  private static final Pattern DECIMAL =
      Pattern.compile("(?:numeric|decimal|dec)\\((\\d{1,4})(?:,(\\d{1,4}))?\\)");
  private static final Pattern VARCHAR =
      Pattern.compile("(?:varchar|char(?:acter)? varying)\\(([1-9]\\d{0,7})\\)");

  private Casts() {}

  static Expr cast(Expr value, String written) {
    String name = written.toLowerCase(Locale.ROOT);
    Matcher varchar = VARCHAR.matcher(name);
    if (varchar.matches()) {
      Expr length = Expr.of(Long.parseLong(varchar.group(1)));
      return Functions.call("left", Functions.cast(value, Type.TEXT), length);
    }
    if (name.startsWith("interval ") && !name.endsWith("[]")) {
      return IntervalFields.cast(value, name.substring("interval ".length()));
    }
    if (name.equals("unknown") && value instanceof Expr.Literal) {
      return value;
    }
    if (name.matches("numeric|decimal|dec")) {
      return toNumeric(value);
    }
    return keepingType(Functions.cast(value, type(name)));
  }

  /**
   * As in {@code id = '5'}, a quoted literal among numbers or flags stands for one of them. One
   * that cannot is left as it is.
   */
  static List<Expr> adapted(List<Expr> values) {
    Optional<String> type =
        values.stream()
            .map(Expr::type)
            .filter(other -> other.isNumber() || other.equals(Type.BOOL))
            .map(other -> other.isDecimal() ? "numeric" : other.toString())
            .findFirst();
    return values.stream().map(value -> type.map(it -> adapted(value, it)).orElse(value)).toList();
  }

  private static Expr adapted(Expr value, String type) {
    try {
      return Literals.value(value) instanceof String ? cast(value, type) : value;
    } catch (MismatchException notOfThatType) {
      return value;
    }
  }

  private static Expr toNumeric(Expr value) {
    if (Literals.value(value) instanceof String text
        && text.strip().toLowerCase(Locale.ROOT).matches(Domain.of(ANY_NUMBER).syntax())) {
      return toNumeric(Functions.number(new BigDecimal(text.strip())));
    }
    Type type = value.type();
    return keepingType(
        Functions.cast(
            value, type.isDecimal() ? type : type.equals(Type.INT) ? ANY_INT : ANY_NUMBER));
  }

  /** A bare null would go on to take whatever type is wanted of it. */
  private static Expr keepingType(Expr value) {
    return value.equals(Expr.nullOf(value.type())) ? Functions.call("coalesce", value) : value;
  }

  /**
   * A number as it was written: with a point or an exponent it is a decimal, if one can hold it.
   */
  static Expr number(String written) {
    BigDecimal value = new BigDecimal(written);
    int digits = Math.max(value.precision() - value.scale(), 0) + Math.max(value.scale(), 0);
    if (digits > Type.MAX_PRECISION && written.matches(".*[eE].*")) {
      return Functions.cast(Expr.of(value.toString()), Type.FLOAT);
    }
    Expr number = Functions.number(value);
    return number.type().equals(Type.INT) && !written.matches("-?\\d+")
        ? Functions.cast(number, Type.decimal(Math.max(digits, 1), 0))
        : number;
  }

  private static Type type(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      if (precision >= 1 && precision <= Type.MAX_PRECISION && scale <= precision) {
        return Type.decimal(precision, scale);
      }
    }
    if (name.endsWith("[]")) {
      throw Problem.of(Category.UNSUPPORTED, "an array type is not supported").exception();
    }
    return switch (name) {
      case "text", "varchar", "character varying", "xml" -> Type.TEXT;
      case "int", "integer", "bigint", "smallint", "int2", "int4", "int8" -> Type.INT;
      case "float", "float8", "double precision", "float(53)" -> Type.FLOAT;
      case "bool", "boolean" -> Type.BOOL;
      case "date" -> Type.DATE;
      case "timestamp", "timestamp(6)" -> Type.TIMESTAMP;
      case "interval" -> Type.INTERVAL;
      default ->
          throw Problem.of(Category.UNSUPPORTED, "the type `" + name + "` is not supported")
              .withHelp(
                  "the types are text, int, float, numeric of up to 38 digits, bool, date,"
                      + " timestamp and interval")
              .exception();
    };
  }

  /** What PostgreSQL calls a cast whose operand has no name. */
  static String columnName(String type) {
    String name = type.replaceFirst("\\(.*|(?<=^interval) .*", "");
    return switch (name) {
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "smallint" -> "int2";
      case "float", "double precision" -> "float8";
      case "decimal", "dec" -> "numeric";
      case "boolean" -> "bool";
      case "character varying", "char varying" -> "varchar";
      default -> name;
    };
  }
}
