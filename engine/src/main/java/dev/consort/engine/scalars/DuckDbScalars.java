package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.values.ValueFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expressions in DuckDB's SQL, with PostgreSQL's meaning. */
public final class DuckDbScalars extends ScalarSql {
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private final LetterCase letters = new LetterCase(this, true);
  private final DuckDbNumbers numbers = new DuckDbNumbers(this);
  private final DuckDbCasts casts = new DuckDbCasts(this);

  @Override
  public String quote(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  @Override
  String literal(@Nullable Object value, Type type) {
    String literal = super.literal(value, type);
    return type.isMoment() ? withOwnEra(literal) : literal;
  }

  /** DuckDB reads an era only in brackets, and before the time. */
  static String withOwnEra(String moment) {
    return moment.contains(" BC")
        ? moment.replaceFirst("([0-9]+-[-0-9]+)(.*) BC", "$1 (BC)$2")
        : moment;
  }

  @Override
  public String ordered(String value, Type type) {
    return type.needsOrderKey() ? DuckDbJavaCalls.orderKeySql(value, type) : value;
  }

  @Override
  String instantType() {
    return "TIMESTAMP";
  }

  @Override
  boolean hasWorkingForm(Type type) {
    return type.equals(Type.INTERVAL);
  }

  @Override
  String toWorking(String stored, Type type) {
    return cast("replace(" + stored + ", '+', '')", type);
  }

  @Override
  String toStored(String working, Type type) {
    return fill(DuckDbCasts.INTERVAL_TEXT, List.of(working));
  }

  @Override
  boolean isInJava(Expr.Call call) {
    if (isOrdering(call)) {
      return typeOf(call, 0).needsOrderKey() && !comparesWorkingForms(call);
    }
    return switch (call.function()) {
      case EQUAL,
          NOT_EQUAL,
          SAME,
          IN,
          IS_NULL,
          IS_NOT_NULL,
          CASE,
          COALESCE,
          ATTEMPT,
          EVALUATES,
          FAIL,
          FINITE,
          STORED_TEXT,
          RESTORE ->
          false;
      case CAST -> !DuckDbCasts.isNative(typeOf(call, 0), call.type());
      case AT_ZONE -> !call.arguments().get(1).equals(Expr.of(Type.UTC));
      case CANONICAL -> true;
      default ->
          !call.type().isBasic()
              || call.arguments().stream().anyMatch(argument -> !argument.type().isBasic());
    };
  }

  @Override
  String attempt(Expr expression) {
    String attempt = "TRY(" + render(expression) + ")";
    // DuckDB evaluates a repeated part ahead of time, outside the TRY, unless it is in a CASE.
    return expression
        .fields()
        .findFirst()
        .map(
            field ->
                "CASE WHEN (%s IS NULL) IS NOT NULL THEN %s END".formatted(render(field), attempt))
        .orElse(attempt);
  }

  @Override
  String raise(String message, Type type) {
    return cast("CAST(CAST(" + Failures.marked(message) + " AS INTEGER) AS TEXT)", type);
  }

  @Override
  String matches(String text, String pattern) {
    return "regexp_matches(" + text + ", " + pattern + ", 's')";
  }

  @Override
  String naming(Map<String, String> values, String body) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + " := " + value.getValue())
        .collect(
            Collectors.joining(
                ", ", "list_transform([struct_pack(", ")], lambda v: " + body + ")[1]"));
  }

  @Override
  List<String> arguments(Expr.Call call) {
    List<String> arguments = new ArrayList<>(super.arguments(call));
    if (call.function() == Function.REGEXP_REPLACE) {
      // DuckDB gives the whole match a number.
      arguments.set(
          2,
          quote(
              ESCAPE
                  .matcher(text(call, 2))
                  .replaceAll(use -> use.group().equals("\\&") ? "\\\\0" : "$0")));
    }
    return arguments;
  }

  @Override
  List<Check> checks(Expr.Call call) {
    List<Check> own =
        switch (call.function()) {
          case SUBSTR -> List.of(Check.of("@2 < 0", ValueFailure.NEGATIVE_LENGTH));
          case SPLIT_PART -> List.of(Check.of("@2 = 0", ValueFailure.FIELD_ZERO));
          case CAST -> casts.checks(typeOf(call, 0), call.type());
          default -> call.type().equals(Type.FLOAT) ? numbers.floatChecks(call) : List.of();
        };
    return Stream.concat(super.checks(call).stream(), own.stream()).toList();
  }

  @Override
  @Nullable String spelling(Expr.Call call) {
    if (comparesWideColumns(call)) {
      // As a value, and not as a test, this comes out wrong in DuckDB 2.0.0 on ARM.
      return "CASE WHEN %s THEN TRUE WHEN @0 IS NOT NULL AND @1 IS NOT NULL THEN FALSE END"
          .formatted(standard(call));
    }
    return switch (call.function()) {
      case CAST -> casts.template(typeOf(call, 0), call.type());
      case CASE -> choice(call);
      case COALESCE ->
          call.canFail()
              ? "CASE " + each(call, "WHEN @%1$d IS NOT NULL THEN @%1$d", " ") + " END"
              : null;
      case AT_ZONE -> "@0";
      case OCTET_LENGTH -> "strlen(@0)";
      case LOWER -> unlessAscii("lower(@0)", letters.lower("@0", "lower(@0)"));
      case UPPER -> unlessAscii("upper(@0)", upper("@0"));
      case INITCAP ->
          "array_to_string(list_transform(regexp_extract_all(@0, %s, 0, 's'), lambda w: %s || %s), '')"
              .formatted(letters.words(), upper("w[1]"), letters.lower("w[2:]", "lower(w[2:])"));
      // Its own reverse keeps a letter and its accents together.
      case REVERSE -> "array_to_string(list_reverse(string_split(@0, '')), '')";
      case SUBSTR -> substring(call);
      case LPAD, RPAD ->
          "CASE WHEN @2 = '' THEN left(@0, %s * CAST(@1 > 0 AS INTEGER)) ELSE %s END"
              .formatted(position(call, 1), standard(call));
      case SPLIT_PART ->
          "CASE WHEN @0 IS NULL OR @1 IS NULL OR @2 IS NULL THEN NULL WHEN @1 <> '' THEN %s"
                  .formatted(standard(call))
              + " WHEN @2 IN (1, -1) THEN @0 ELSE '' END";
      case LIKE ->
          Literals.value(call.arguments().get(1)) instanceof String pattern
                  && !pattern.contains("\\")
              ? null
              : "(@0 LIKE @1 ESCAPE '\\')";
      case MATCHES -> matches("@0", "@1");
      case REGEXP_GROUP -> "regexp_extract_all(@0, @1, " + integer(call, 2) + ", 's')[1]";
      case REGEXP_REPLACE ->
          "regexp_replace(@0, @1, @2, '%s')"
              .formatted(call.arguments().get(3).equals(Expr.of(true)) ? "gs" : "s");
      case SHIFT -> call.type().equals(Type.DATE) ? "(@0 + " + position(call, 1) + ")" : null;
      // DuckDB takes a bare cast out of a comparison, and its failure with it.
      case NARROW -> cast("xor(CAST(@0 AS " + narrowType(call) + "), 0)", Type.INT);
      case DATE_PART ->
          call.type().equals(Type.FLOAT)
              ? "CASE WHEN isfinite(@1) THEN %s ELSE CAST(CAST(@1 AS TEXT) AS FLOAT8) END"
                  .formatted(cast(part(text(call, 0), typeOf(call, 1)), Type.FLOAT))
              : part(text(call, 0), typeOf(call, 1));
      default -> numbers.template(call);
    };
  }

  /**
   * DuckDB evaluates a constant condition while it plans, and so fails even if no row comes. As a
   * result, the same condition waits for one.
   */
  private String choice(Expr.Call call) {
    StringBuilder template = new StringBuilder("CASE");
    int last = call.arguments().size() - 1;
    for (int index = 0; index < last; index += 2) {
      Expr condition = call.arguments().get(index);
      String branch =
          condition.canFail() && condition.fields().findAny().isEmpty()
              ? " WHEN TRY(@%1$d IS NULL) IS NULL THEN %3$s WHEN TRY(@%1$d) THEN @%2$d"
              : " WHEN @%1$d THEN @%2$d";
      String failure = "CAST(CAST(@" + index + " AS TEXT) AS " + type(call.type()) + ")";
      template.append(branch.formatted(index, index + 1, failure));
    }
    return template + " ELSE @" + last + " END";
  }

  /**
   * DuckDB alone turns {@code ß} into a capital. A text that already has that is looked up instead.
   */
  /** Counting characters is quicker than matching them against the letters that need care. */
  private static String unlessAscii(String own, String exact) {
    return "CASE WHEN strlen(@0) = length(@0) THEN %s ELSE %s END".formatted(own, exact);
  }

  private String upper(String text) {
    return letters.upper(text, "replace(upper(" + text + "), 'ẞ', 'ß')");
  }

  /** DuckDB counts a start before the first character from the end. */
  private String substring(Expr.Call call) {
    if (Magnitude.constant(call.arguments().get(1)).filter(at -> at.signum() > 0).isPresent()) {
      return standard(call);
    }
    String early =
        call.arguments().size() == 2
            ? "@0"
            : "CASE WHEN @2 IS NOT NULL THEN left(@0, CAST(least(greatest("
                + "CAST(@1 AS HUGEINT) + @2 - 1, 0), 1000000000) AS INTEGER)) END";
    return "CASE WHEN @1 > 0 THEN " + standard(call) + " WHEN @1 <= 0 THEN " + early + " END";
  }

  private static String part(String unit, Type type) {
    if (!unit.equals("epoch")) {
      return "date_part('" + unit + "', @1)";
    }
    // A whole year counts as 365.25 days, where DuckDB takes twelve months of 30.
    return type.equals(Type.INTERVAL)
        ? "(epoch_us(@1) + date_part('year', @1) * 453600000000)"
        : "epoch_us(@1)";
  }
}
