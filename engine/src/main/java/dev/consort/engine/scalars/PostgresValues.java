package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.ValueFailure;
import dev.consort.algebra.values.Zones;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Templates in PostgreSQL's SQL for the types that are not {@link Type#isBasic}. What is stored as
 * text reaches them as the type itself, and an array as an array of its elements' stored forms.
 */
record PostgresValues(PostgresScalars sql) {
  /** The alias of an array's elements, beyond any atom of a term. */
  private static final int ELEMENTS = 9999;

  /** As {@link ScalarSql#spelling}. */
  @Nullable String template(Expr.Call call) {
    Type from = ScalarSql.typeOf(call, 0);
    Type type = call.type();
    String json = from.equals(Type.JSON) ? "json" : "jsonb";
    return switch (call.function()) {
      case CAST -> from.isArray() && type.isArray() ? onElements(call) : cast(from, type);
      case AT_ZONE -> "timezone(@1, @0)";
      case CANONICAL -> from.isArray() ? onElements(call) : canonical(from);
      case TO_JSON -> from.isArray() ? onElements(call) : toJson(from);
      case NUMERIC_PART ->
          sql.cast(
              List.of("trunc(@0)", "trunc(@0 % 1 * 1e19)", "@0 * 1e19 % 1 * 1e19", "scale(@0)")
                  .get((int) ScalarSql.integer(call, 1)),
              type);
      case NUMERIC_OF_PARTS -> "round(@0 + @1 * 1e-19 + @2 * 1e-38, CAST(@3 AS INTEGER))";
      case ARRAY_OF -> sql.cast("ARRAY[" + ScalarSql.each(call, "@%d", ", ") + "]", type);
      case ARRAY_GET -> "((@0)[" + ScalarSql.position(call, 1) + "])";
      case ARRAY_SLICE ->
          "((@0)[%s:%s])".formatted(ScalarSql.position(call, 1), ScalarSql.position(call, 2));
      case CARDINALITY, ARRAY_POSITION, ARRAY_POSITIONS -> sql.cast(ScalarSql.plain(call), type);
      case ARRAY_CONCAT -> "array_cat(@0, @1)";
      case ARRAY_CONTAINS, JSON_CONTAINS -> "(@0 @> @1)";
      case ARRAY_OVERLAPS -> "(@0 && @1)";
      case ARRAY_SORT ->
          "CASE WHEN @0 IS NOT NULL THEN ARRAY(SELECT e FROM unnest(@0) e ORDER BY %s%s) END"
              .formatted(
                  sql.ordered("e", type.element()),
                  call.arguments().get(1).equals(Expr.of(true)) ? " DESC" : "");
      case ARRAY_MODE ->
          "(SELECT e FROM unnest(@0) WITH ORDINALITY u(e, n) WHERE e IS NOT NULL GROUP BY e ORDER BY count(*) DESC, min(n) LIMIT 1)";
      case ARRAY_TO_STRING ->
          call.arguments().size() == 2
              ? null
              : "CASE WHEN @2 IS NOT NULL THEN array_to_string(@0, @1, @2) END";
      case REGEXP_SPLIT -> "regexp_split_to_array(@0, @1)";
      case REGEXP_ALL ->
          "CASE WHEN @0 IS NOT NULL THEN ARRAY(SELECT m[%d] FROM regexp_matches(@0, @1, 'g') WITH ORDINALITY u(m, n) ORDER BY n) END"
              .formatted(ScalarSql.integer(call, 2));
      case ARRAY_LINES -> lines(call);
      case JSON_TYPE -> json + "_typeof(@0)";
      case JSON_GET ->
          "(@0 -> %s)"
              .formatted(
                  ScalarSql.typeOf(call, 1).equals(Type.INT) ? ScalarSql.position(call, 1) : "@1");
      case JSON_PATH -> "(@0 #> @1)";
      case JSON_TEXT -> "(@0 #>> '{}')";
      case JSON_KEYS ->
          "CASE %1$s_typeof(@0) WHEN 'object' THEN %2$s END".formatted(json, members(json, "k"));
      case JSON_VALUES ->
          ("CASE %1$s_typeof(@0) WHEN 'object' THEN %2$s WHEN 'array' THEN ARRAY(SELECT CAST(e AS TEXT)"
                  + " FROM %1$s_array_elements(@0) WITH ORDINALITY u(e, n) ORDER BY n) END")
              .formatted(json, members(json, "CAST(e AS TEXT)"));
      case JSON_HAS_ANY -> "jsonb_exists_any(@0, @1)";
      case JSON_HAS_ALL -> "jsonb_exists_all(@0, @1)";
      case JSON_CONCAT -> "(@0 || @1)";
      case JSON_DELETE -> edit(call, "@0 - @1");
      case JSON_DELETE_PATH -> edit(call, "@0 #- @1");
      case JSON_SET -> edit(call, "jsonb_set(@0, @1, @2, @3)");
      case JSON_STRIP_NULLS -> "jsonb_strip_nulls(@0)";
      default -> null;
    };
  }

  /** As {@link ScalarSql#checks}, for a call that {@code value} spells. */
  List<Check> checks(Expr.Call call, String value) {
    Type type = call.type();
    if (type.equals(Type.NUMERIC)) {
      return List.of(Check.of(isTooLong(value), ValueFailure.DECIMAL_RANGE));
    } else if (call.function() == Function.AT_ZONE) {
      return List.of(
          Check.of(
              "isfinite(@0) AND lower(@1) !~ '^(" + Zones.SYNTAX + ")$'",
              ValueFailure.UNKNOWN_ZONE));
    } else if (call.function() != Function.CAST || !ScalarSql.typeOf(call, 0).equals(Type.TEXT)) {
      return List.of();
    }
    return switch (type.kind()) {
      case ENUM ->
          List.of(
              new Check(
                  "@0 <> ALL (" + labels(type) + ")",
                  "'\"' || @0 || " + embedded("\" is not a valid " + type)));
      case ARRAY -> List.of(Check.of("@0 ~ '^\\s*([[]|[{]\\s*[{])'", ValueFailure.MALFORMED_ARRAY));
      case TEXT,
          INT,
          FLOAT,
          DECIMAL,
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
          JSON,
          JSONB,
          FOREIGN ->
          List.of();
    };
  }

  static String isTooLong(String numeric) {
    return "length(replace(ltrim(CAST(%s AS TEXT), '-0'), '.', '')) > %d"
        .formatted(numeric, Type.MAX_PRECISION);
  }

  /** A template for {@link Scalars#ordered}. */
  String orderKey(Type type) {
    String key =
        switch (type.kind()) {
          case NUMERIC -> "lpad(CAST(round(CAST(@0 AS NUMERIC), 38) + 1e38 AS TEXT), 78, '0')";
          case INTERVAL ->
              // An epoch counts a year as 365.25 days, where comparisons take 360.
              "lpad(CAST(round(extract(epoch FROM %1$s) - extract(year FROM %1$s) * 453600, 6) + 1e17 AS TEXT), 25, '0')"
                  .formatted("CAST(@0 AS INTERVAL)");
          case ENUM -> "lpad(CAST(array_position(" + labels(type) + ", @0) AS TEXT), 9, '0')";
          case TEXT,
              INT,
              FLOAT,
              DECIMAL,
              BOOL,
              DATE,
              TIMESTAMP,
              REAL,
              TIMESTAMPTZ,
              TIME,
              UUID,
              BYTEA,
              JSON,
              JSONB,
              ARRAY,
              FOREIGN ->
              "";
        };
    return key.isEmpty()
        ? "CASE WHEN @0 IS NOT NULL THEN ROW(" + comparable(type) + ", @0 COLLATE \"C\") END"
        : "((" + key + " || ' ' || @0) COLLATE \"C\")";
  }

  /** Stored {@code jsonb}, or a stored array, as a value that sorts rightly. */
  private String comparable(Type type) {
    Type element = type.element();
    if (element.kind() == Type.Kind.ENUM) {
      return "ARRAY(SELECT array_position(%s, e) FROM unnest(CAST(@0 AS TEXT[])) WITH ORDINALITY u(e, n) ORDER BY n)"
          .formatted(labels(element));
    }
    String name = element.hasVariants() ? sql.workingType(element) : sql.type(element);
    return "CAST(@0 AS "
        + name
        + (type.isArray() ? "[])" : ")")
        + (name.equals("TEXT") ? " COLLATE \"C\"" : "");
  }

  private String cast(Type from, Type to) {
    if (from.kind() == Type.Kind.TIMESTAMPTZ && to.equals(Type.TEXT)) {
      return "(CAST(" + local(from) + " AS TEXT) || " + offset(from, "(:00){1,2}$") + ")";
    } else if (from.equals(Type.TIME) && to.equals(Type.TIMESTAMP)) {
      return "(DATE '1970-01-01' + @0)";
    } else if (from.isDecimal() && to.equals(Type.NUMERIC)) {
      return "round(@0, " + from.scale() + ")";
    } else if (!from.equals(Type.TEXT)) {
      return sql.cast("@0", to);
    }
    return switch (to.kind()) {
      case TIMESTAMPTZ ->
          "CASE WHEN %s ~ ':.*(z|utc|[-+])' THEN %s ELSE timezone('%s', CAST(@0 AS TIMESTAMP)) END"
              .formatted(Check.TRIMMED, sql.cast("@0", to), to.name());
      case UUID -> sql.cast(Check.TRIMMED, to);
      case INTERVAL -> sql.cast("upper(" + Check.TRIMMED + ")", to);
      case REAL -> "(" + sql.cast("@0", to) + " + CAST(0 AS REAL))";
      // What jsonb refuses, such as an escaped U+0000, would make json's own operators fail.
      case JSON -> "CASE WHEN CAST(@0 AS JSONB) IS NOT NULL THEN CAST(@0 AS JSON) END";
      case TEXT,
          INT,
          FLOAT,
          DECIMAL,
          BOOL,
          DATE,
          TIMESTAMP,
          NUMERIC,
          TIME,
          BYTEA,
          ENUM,
          JSONB,
          ARRAY,
          FOREIGN ->
          sql.cast("@0", to);
    };
  }

  private static String local(Type instants) {
    return "timezone('" + instants.name() + "', @0)";
  }

  private static String offset(Type instants, String dropped) {
    return "CASE WHEN isfinite(@0) THEN regexp_replace(regexp_replace(CAST(%s - timezone('UTC', @0) AS TEXT), '%s', ''), '^(?!-)', '+') ELSE '' END"
        .formatted(local(instants), dropped);
  }

  private static String toJson(Type type) {
    return type.kind() == Type.Kind.TIMESTAMPTZ
        ? "to_json(replace(CAST(%s AS TEXT), ' ', 'T') || %s)"
            .formatted(local(type), offset(type, ":00$"))
        : "to_json(@0)";
  }

  private static String canonical(Type type) {
    return switch (type.kind()) {
      case NUMERIC -> "trim_scale(@0)";
      case INTERVAL -> "justify_interval(@0)";
      // It passes over each string, and drops the zeros that end a fraction.
      case TEXT,
          INT,
          FLOAT,
          DECIMAL,
          BOOL,
          DATE,
          TIMESTAMP,
          REAL,
          TIMESTAMPTZ,
          TIME,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          ARRAY,
          FOREIGN ->
          "CAST(regexp_replace(CAST(@0 AS TEXT), '(\"(?:[^\"\\\\]|\\\\.)*\")|([.][0-9]*[1-9])0+\\M|[.]0+\\M', '\\1\\2', 'g') AS JSONB)";
    };
  }

  private String onElements(Expr.Call call) {
    var element = new Expr.Field(ELEMENTS, 0, ScalarSql.typeOf(call, 0).element());
    String value =
        sql.render(new Expr.Call(call.function(), List.of(element), call.type().element()));
    return sql.cast(
        "CASE WHEN @0 IS NOT NULL THEN ARRAY(SELECT %s FROM unnest(@0) WITH ORDINALITY a%d(c0, n) ORDER BY n) END"
            .formatted(value, ELEMENTS),
        call.type());
  }

  private static String lines(Expr.Call call) {
    String field =
        "COALESCE(replace(replace(replace(CAST(e%d AS TEXT), '\\', '\\b'), chr(9), '\\t'), chr(10), '\\n'), '\\0')";
    return "(SELECT string_agg(concat_ws(chr(9), n, %s), chr(10) ORDER BY n) FROM unnest(%s) WITH ORDINALITY u(%s, n))"
        .formatted(
            ScalarSql.each(call, field, ", "),
            ScalarSql.each(call, "@%d", ", "),
            ScalarSql.each(call, "e%d", ", "));
  }

  private static String members(String json, String part) {
    return "ARRAY(SELECT %s FROM %s_each(@0) WITH ORDINALITY u(k, e, n) ORDER BY n)"
        .formatted(part, json);
  }

  private static String edit(Expr.Call call, String change) {
    return "CASE WHEN jsonb_typeof(@0) IN ('object', 'array') THEN %s WHEN %s THEN @0 END"
        .formatted(change, ScalarSql.each(call, "@%d IS NOT NULL", " AND "));
  }

  static String labels(Type type) {
    return type.labels().stream()
        .map(PostgresValues::embedded)
        .collect(Collectors.joining(", ", "CAST(ARRAY[", "] AS TEXT[])"));
  }

  /** A user's text as a constant that a template can hold, since it has no sign of an argument. */
  private static String embedded(String text) {
    return "E'"
        + PostgresScalars.storable(text)
            .replace("\\", "\\\\")
            .replace("'", "''")
            .replace("@", "\\x40")
        + "'";
  }
}
