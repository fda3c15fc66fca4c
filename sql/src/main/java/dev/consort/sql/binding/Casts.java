package dev.consort.sql.binding;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.values.Domain;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.tree.WrittenType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL's type names, and its numeric literals. */
final class Casts {
  /** What a {@code numeric} with no precision is, where the value brings no scale of its own. */
  private static final Type ANY_NUMBER = Type.decimal(Type.MAX_PRECISION, 16);

  private static final Type ANY_INT = Type.decimal(19, 0);

  private static final Pattern PLACES_OF_A_SECOND =
      Pattern.compile(
          "(time|timetz|timestamp|timestamptz|interval)\\((\\d)\\)(| with(?:out)? time zone)");

  private Casts() {}

  static Expr cast(Expr value, WrittenType written, Expressions expressions) {
    Environment environment = expressions.environment();
    String name = written.name();
    DeclaredTypes declared = environment.declared();
    Matcher rounding = PLACES_OF_A_SECOND.matcher(name);
    if (rounding.matches()) {
      var plain = new WrittenType(rounding.group(1) + rounding.group(3), written.place());
      return roundedTime(cast(value, plain, expressions), Integer.parseInt(rounding.group(2)));
    } else if (ZonedTimes.isName(name)) {
      return new ZonedTimes(expressions)
          .from(value)
          .orElseGet(() -> Functions.cast(value, Type.TIMETZ));
    } else if (name.equals("time") && ZonedTimes.isOne(value)) {
      return ZonedTimes.time(value);
    } else if (name.startsWith("interval ") && !name.endsWith("[]")) {
      return IntervalFields.cast(value, name.substring("interval ".length()));
    } else if (name.equals("unknown") && value instanceof Expr.Literal) {
      return value;
    } else if (name.matches("numeric|decimal|dec")) {
      Expr number = toNumeric(value);
      if (value.type().equals(Type.TEXT) && number.type().equals(Type.NUMERIC)) {
        environment.noteChange(MeaningChange.NUMERIC, written);
      }
      return number;
    } else if (name.equals("bpchar")) {
      if (value.equals(Expr.nullOf(value.type()))) {
        return declared.marked(Functions.typed(Expr.nullOf(Type.TEXT)), DeclaredTypes.NULL_CHAR);
      }
      return declared.isChar(value) ? value : withoutSpaces(Functions.cast(value, Type.TEXT));
    }
    // Most casts need nothing of the project's, which a query would have to read first.
    Column target =
        TypeNames.DEFAULT
            .column("", name.equals("xml") ? "text" : name)
            .filter(plain -> plain.type().element().kind() != Type.Kind.TIMESTAMPTZ)
            .orElseGet(() -> column(name, environment.catalog().types()));
    Expr converted = Functions.typed(Functions.cast(value, target.type()));
    DeclaredType limit = target.declared();
    if (target.type().element().equals(Type.INT)) {
      // In SQL `int` is `integer`.
      DeclaredType width = name.matches("int(\\[])?") ? DeclaredType.INTEGER : limit;
      return width == null
          ? declared.marked(converted, null)
          : new IntegerWidths(environment).ofCast(value, converted, width, written);
    } else if (!target.type().element().equals(Type.TEXT)) {
      return converted;
    } else if (limit == null || limit.length() == 0) {
      return declared.marked(
          converted, value.type().equals(converted.type()) ? declared.unlimited(value) : null);
    } else if (target.type().isArray()) {
      throw environment.unsupported("a cast to an array of texts with a length", written);
    }
    Expr cut = Functions.call("left", converted, Expr.of(limit.length()));
    return limit.form() == DeclaredType.Form.CHAR
        ? declared.marked(withoutSpaces(cut), limit.collated(declared.collation(List.of(value))))
        : cut;
  }

  static Expr roundedTime(Expr value, int places) {
    return ZonedTimes.isOne(value)
        ? ZonedTimes.rounded(value, places)
        : Functions.roundedTime(value, places);
  }

  private static Expr withoutSpaces(Expr text) {
    return Literals.value(text) instanceof String constant
        ? Expr.of(constant.replaceFirst(" +$", ""))
        : Functions.call("rtrim", text);
  }

  /**
   * As in {@code id = '5'}, a quoted literal among numbers or flags stands for one of them. One
   * that cannot is left as it is.
   */
  static List<Expr> adapted(List<Expr> values) {
    Optional<Type> type =
        values.stream()
            .map(Expr::type)
            .filter(other -> other.isNumber() || other.equals(Type.BOOL))
            .findFirst();
    return values.stream().map(value -> type.map(it -> adapted(value, it)).orElse(value)).toList();
  }

  /** Where an operator has no use for a time of day, that is the interval since midnight. */
  static List<Expr> timesAsIntervals(List<Expr> values) {
    return values.stream()
        .map(it -> it.type().equals(Type.TIME) ? Functions.cast(it, Type.INTERVAL) : it)
        .toList();
  }

  private static Expr adapted(Expr value, Type type) {
    try {
      return !Literals.isQuoted(value)
          ? value
          : type.isDecimal() ? toNumeric(value) : Functions.cast(value, type);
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
    boolean bringsPlaces =
        type.equals(Type.NUMERIC)
            || type.equals(Type.REAL)
            || type.equals(Type.JSONB)
            || (type.equals(Type.TEXT) && !Literals.isUntyped(value));
    return Functions.typed(
        Functions.cast(
            value,
            bringsPlaces
                ? Type.NUMERIC
                : type.isDecimal() ? type : type.equals(Type.INT) ? ANY_INT : ANY_NUMBER));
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

  private static Column column(String type, TypeNames types) {
    return types
        .column("", type)
        .orElseThrow(
            () ->
                Problem.of(Category.UNSUPPORTED, "the type `" + type + "` is not supported")
                    .withHelp(
                        Spelling.didYouMean(
                            type,
                            Stream.concat(
                                    TypeNames.BUILT_IN.stream(), types.defined().keySet().stream())
                                .toList(),
                            "define an enum with CREATE TYPE; the other types are "
                                + String.join(", ", TypeNames.BUILT_IN)))
                    .exception());
  }

  /** What PostgreSQL calls a cast whose operand has no name. */
  static String columnName(String type) {
    String name =
        type.substring(type.lastIndexOf('.') + 1)
            .replace("[]", "")
            .replaceFirst("\\(.*|(?<=^interval) .*", "");
    return switch (name) {
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "smallint" -> "int2";
      case "float", "double precision" -> "float8";
      case "decimal", "dec" -> "numeric";
      case "boolean" -> "bool";
      case "real" -> "float4";
      case "char", "character" -> "bpchar";
      case "timestamp with time zone" -> "timestamptz";
      case "time with time zone" -> "timetz";
      case "character varying", "char varying" -> "varchar";
      default -> name;
    };
  }
}
