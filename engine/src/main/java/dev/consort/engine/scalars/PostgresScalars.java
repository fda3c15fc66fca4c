package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expressions in PostgreSQL's SQL. Every text has the collation {@code "C"}, which orders by code
 * point, as long as the columns that it reads do.
 */
public final class PostgresScalars extends ScalarSql {
  private static final String BY_CODE_POINT = " COLLATE \"C\"";

  /**
   * A large float's shortest digits can lie exactly between it and its neighbour. They read back
   * rightly, and other engines print them, but PostgreSQL goes on to longer ones.
   */
  private static final String FLOAT_TEXT =
      """
      CASE WHEN abs(@0) BETWEEN 1e15 AND 1e308 THEN regexp_replace(ltrim(CASE \
      WHEN CAST(to_char(@0, '9.99999999999999EEEE') AS FLOAT8) = @0 THEN to_char(@0, '9.99999999999999EEEE') \
      WHEN CAST(to_char(@0, '9.999999999999999EEEE') AS FLOAT8) = @0 THEN to_char(@0, '9.999999999999999EEEE') \
      ELSE CAST(@0 AS TEXT) END), '[.]?0*e', 'e') ELSE CAST(@0 + 0 AS TEXT) END""";

  private final PostgresAttempts attempts;
  private final PostgresValues values = new PostgresValues(this);
  private final String letters;
  private final String ownCase;
  private final LetterCase letterCase;

  /**
   * @param schema the quoted schema that holds {@link #helper()}
   * @param letters the quoted collation that knows the most about the case of letters
   */
  public PostgresScalars(String schema, String letters) {
    this.attempts = new PostgresAttempts(this, schema);
    this.letters = " COLLATE " + letters;
    // ICU's cases depend on the letters around, and the database's default could be anything.
    boolean isOneForOne = letters.toLowerCase(Locale.ROOT).replace("-", "").contains("utf8");
    this.ownCase = isOneForOne ? this.letters : BY_CODE_POINT;
    this.letterCase = new LetterCase(this, isOneForOne);
  }

  /** The statement that creates the one function that rendered expressions may call. */
  public String helper() {
    return attempts.helper();
  }

  /** It also covers the case of the letters in the blocks to which Unicode still adds. */
  @Override
  public String platformQuery() {
    return """
        SELECT (%s) || md5(lower(letters%2$s) || upper(letters%2$s))
        FROM (SELECT string_agg(chr(n), '' ORDER BY n) AS letters FROM (SELECT generate_series(128, 11647)
          UNION ALL SELECT generate_series(42560, 43967) UNION ALL SELECT generate_series(66560, 68991)) s(n)) s"""
        .formatted(super.platformQuery(), letters);
  }

  /** What a comparison under which null equals null joins on, and so what an index must hold. */
  public static String withoutNull(String value, Type type) {
    String standIn =
        switch (type.kind()) {
          case TEXT, BYTEA, ENUM, JSON, ARRAY, FOREIGN -> "";
          case DATE, TIMESTAMP, TIMESTAMPTZ -> "epoch";
          case INT, FLOAT, DECIMAL, BOOL, INTERVAL, REAL, NUMERIC, JSONB -> "0";
          case TIME, UUID -> Domain.of(type).zero().toString();
        };
    return "COALESCE(" + value + ", '" + standIn + "')";
  }

  /** An enum's labels as an array. No {@code @} is in its text. */
  public static String labels(Type type) {
    return PostgresValues.labels(type);
  }

  /** The same text, or an error if PostgreSQL has no way to hold it. */
  public static String storable(String text) {
    if (text.indexOf(0) >= 0) {
      throw Problem.of(Problem.Category.INPUT, "PostgreSQL cannot store the character U+0000")
          .exception();
    }
    return text;
  }

  @Override
  public String quote(String text) {
    String quoted = "'" + storable(text).replace("'", "''") + "'";
    return text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
  }

  @Override
  String literal(@Nullable Object value, Type type) {
    String literal = super.literal(value, type);
    return type.isStoredAsText() ? collated(literal) : literal;
  }

  @Override
  public String ordered(String value, Type type) {
    return type.needsOrderKey() ? fill(values.orderKey(type), List.of(value)) : value;
  }

  @Override
  String instantType() {
    return "TIMESTAMPTZ";
  }

  @Override
  boolean hasWorkingForm(Type type) {
    return type.hasVariants() || type.isArray() || type.isJson() || type.equals(Type.BYTEA);
  }

  @Override
  String toWorking(String stored, Type type) {
    return cast(stored, type);
  }

  @Override
  String toStored(String working, Type type) {
    return collated(cast(working, Type.TEXT));
  }

  @Override
  boolean isInJava(Expr.Call call) {
    return false;
  }

  @Override
  List<Check> checks(Expr.Call call) {
    return call.function() == Function.FAIL
        ? List.of()
        : Stream.concat(super.checks(call).stream(), values.checks(call, unchecked(call)).stream())
            .toList();
  }

  final String unchecked(Expr.Call call) {
    String own = spelling(call);
    return own == null ? standard(call) : own;
  }

  @Override
  String attempt(Expr expression) {
    return attempts.attempt(expression);
  }

  /** The subquery keeps the planner from failing before any row has. */
  @Override
  String raise(String message, Type type) {
    return cast("CAST(CAST((SELECT " + Failures.marked(message) + ") AS INTEGER) AS TEXT)", type);
  }

  @Override
  String matches(String text, String pattern) {
    return "(" + text + " ~ " + pattern + ")";
  }

  @Override
  String naming(Map<String, String> values, String body) {
    return values.entrySet().stream()
        .map(value -> value.getValue() + " AS " + value.getKey())
        .collect(Collectors.joining(", ", "(SELECT " + body + " FROM (SELECT ", " OFFSET 0) v)"));
  }

  /** The planner evaluates calls over constants at once, even in a branch that no row takes. */
  @Override
  List<String> arguments(Expr.Call call) {
    List<String> arguments = super.arguments(call);
    boolean failsEarly =
        call.function().canFail(call)
            && (call.fields().findAny().isEmpty() || call.function() == Function.MATCHES);
    return failsEarly
        ? arguments.stream().map(argument -> "(SELECT " + argument + ")").toList()
        : arguments;
  }

  @Override
  @Nullable String spelling(Expr.Call call) {
    Type type = call.type();
    return switch (call.function()) {
      case SAME ->
          call.arguments().stream().anyMatch(Expr.Literal.class::isInstance)
              ? null
              : "(%s = %s AND (@0 IS NULL) = (@1 IS NULL))"
                  .formatted(
                      withoutNull("@0", typeOf(call, 0)), withoutNull("@1", typeOf(call, 1)));
      case COMPARE -> cast("sign(@0 - @1)", type);
      case CAST ->
          typeOf(call, 0).isBasic() && type.isBasic() && !type.equals(Type.INTERVAL)
              ? converted(typeOf(call, 0), type)
              : ofOtherTypes(call);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, ROUND, TRUNC, CEIL, POWER, ATAN2 -> arithmetic(call);
      case LOWER -> lower("@0");
      case UPPER -> upper("@0");
      case INITCAP ->
          collated(
              letterCase.capitalised(
                  own("initcap", "@0"),
                  "(SELECT string_agg(%s || %s, '' ORDER BY n) FROM regexp_matches(@0, %s, 'g') WITH ORDINALITY words(w, n))"
                      .formatted(
                          upper("left(w[1], 1)"), lower("substr(w[1], 2)"), letterCase.words())));
      case CHR, MD5, FAIL -> type.equals(Type.TEXT) ? collated(standard(call)) : null;
      case MATCHES ->
          hasConstantPattern(call) ? "(@0 ~ @1)" : "(@0" + letters + " ~ @1" + letters + ")";
      case REGEXP_GROUP -> "(regexp_match(@0, @1))[" + integer(call, 2) + "]";
      case REGEXP_REPLACE ->
          "regexp_replace(@0, @1, @2, '%s')"
              .formatted(call.arguments().get(3).equals(Expr.of(true)) ? "g" : "");
      case SHIFT -> type.equals(Type.DATE) ? "(@0 + " + position(call, 1) + ")" : null;
      case NARROW -> cast("CAST(@0 AS " + narrowType(call) + (type.isArray() ? "[])" : ")"), type);
      case DATE_PART -> part(text(call, 0), type);
      default -> ofOtherTypes(call);
    };
  }

  private @Nullable String ofOtherTypes(Expr.Call call) {
    String template = values.template(call);
    boolean isText = call.type().isStoredAsText() && !hasWorkingForm(call.type());
    return template != null && isText ? collated(template) : template;
  }

  private @Nullable String arithmetic(Expr.Call call) {
    Type type = call.type();
    if (type.equals(Type.FLOAT)) {
      boolean keepsZeroPositive =
          call.function() == Function.ADD || call.function() == Function.SUBTRACT;
      return keepsZeroPositive ? null : "(" + standard(call) + " + 0)";
    } else if (!type.isDecimal()) {
      return null;
    } else if (call.function() == Function.DIVIDE) {
      // Its own quotient is rounded already, and rounding twice can be wrong.
      int places = type.scale() + 1;
      return cast("div(@0 * 1e%1$d, @1) * 1e-%1$d".formatted(places), type);
    }
    return type.precision() == Type.MAX_PRECISION ? cast(standard(call), type) : null;
  }

  private String converted(Type from, Type to) {
    if (to.equals(Type.TEXT)) {
      return collated(
          switch (from.kind()) {
            case FLOAT -> FLOAT_TEXT;
            case DECIMAL -> cast("round(@0, " + from.scale() + ")", to);
            case TEXT,
                INT,
                BOOL,
                DATE,
                TIMESTAMP,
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
                cast("@0", to);
          });
    } else if (from.equals(Type.BOOL)) {
      return cast("CAST(@0 AS INTEGER)", to);
    } else if (from.equals(Type.INT) && to.equals(Type.BOOL)) {
      return "(@0 <> 0)";
    }
    return from.equals(Type.TEXT) && to.equals(Type.FLOAT)
        ? "(" + cast("@0", to) + " + 0)"
        : cast("@0", to);
  }

  private String part(String unit, Type type) {
    return cast(
        unit.equals("epoch") ? "extract(epoch FROM @1) * 1000000" : "date_part('" + unit + "', @1)",
        type);
  }

  private String lower(String text) {
    return collated(letterCase.lower(text, own("lower", text)));
  }

  private String upper(String text) {
    return collated(letterCase.upper(text, own("upper", text)));
  }

  private String own(String function, String text) {
    return collated(function + "(" + text + ownCase + ")");
  }

  private static String collated(String text) {
    return "(" + text + BY_CODE_POINT + ")";
  }
}
