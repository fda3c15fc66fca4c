package dev.consort.engine.scalars;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.BoolDomain;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.algebra.values.ValueFailure;
import java.util.List;

/** Casts in DuckDB that read, round and print as PostgreSQL's do. */
record DuckDbCasts(ScalarSql sql) {
  /** The digits that every float keeps. */
  private static final int FLOAT_DIGITS = 15;

  private static final String TEXT = "CAST(@0 AS TEXT)";

  /** The digits agree, but DuckDB turns to exponents one place later. */
  private static final String FLOAT_TEXT =
      """
      CASE WHEN isnan(@0) THEN 'NaN' WHEN isinf(@0) THEN replace(CAST(@0 AS TEXT), 'inf', 'Infinity') \
      WHEN abs(@0) >= 1e15 AND abs(@0) < 1e16 THEN regexp_replace(regexp_replace(replace(\
      CAST(@0 AS TEXT), '.', ''), '[0-9]', '\\0.'), '[.]?0*$', '') || 'e+15' \
      ELSE regexp_replace(CAST(@0 + 0e0 AS TEXT), '[.]0$', '') END""";

  /** PostgreSQL abbreviates months, takes -1 as plural, and signs what follows a negative part. */
  static final String INTERVAL_TEXT =
      """
      regexp_replace(regexp_replace(replace(CAST(@0 AS TEXT), 'month', 'mon'), \
      '(-1 (year|mon|day))\\b', '\\1s', 'g'), '(-[0-9]+ [a-z]+ )([0-9])', '\\1+\\2', 'g')""";

  /** Whether {@link #template} has it. The others are left to the evaluator. */
  static boolean isNative(Type from, Type to) {
    if (to.equals(Type.TEXT)) {
      return from.kind() != Type.Kind.TIMESTAMPTZ && !from.equals(Type.REAL);
    } else if (from.equals(Type.TEXT)) {
      return to.isBasic() && !to.equals(Type.INTERVAL);
    }
    return (from.isBasic() && to.isBasic())
        || from.equals(Type.TIME)
        || to.equals(Type.TIME)
        || to.kind() == Type.Kind.TIMESTAMPTZ
        || (from.equals(Type.REAL) && to.equals(Type.FLOAT));
  }

  String template(Type from, Type to) {
    if (to.equals(Type.TEXT)) {
      return text(from);
    }
    return switch (from.kind()) {
      case TEXT -> parsed(to);
      case FLOAT -> to.isDecimal() ? sql.cast("printf('%.15g', @0)", to) : sql.cast("@0", to);
      case DECIMAL -> to.equals(Type.FLOAT) ? nearestFloat(from) : sql.cast("@0", to);
      case TIME -> "(DATE '1970-01-01' + @0)";
      case INT,
          BOOL,
          DATE,
          TIMESTAMP,
          INTERVAL,
          REAL,
          NUMERIC,
          TIMESTAMPTZ,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          ARRAY,
          FOREIGN ->
          sql.cast("@0", to);
    };
  }

  List<Check> checks(Type from, Type to) {
    if (!from.equals(Type.TEXT)) {
      return List.of();
    }
    String value = sql.cast(Check.TRIMMED, to);
    return switch (to.kind()) {
      case FLOAT ->
          List.of(
              Check.of(
                  "isinf(%1$s) AND NOT contains(lower(@0), 'inf') OR %1$s = 0 AND %2$s"
                      .formatted(value, sql.matches("@0", "'^[^eE]*[1-9]'")),
                  ValueFailure.FLOAT_RANGE));
      case DATE, TIMESTAMP ->
          List.of(Check.of("starts_with(" + Check.TRIMMED + ", '0000')", ValueFailure.DATE_RANGE));
      case TEXT,
          INT,
          DECIMAL,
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
          List.of();
    };
  }

  private static String text(Type from) {
    return switch (from.kind()) {
      case FLOAT -> FLOAT_TEXT;

      case DECIMAL -> from.precision() == from.scale() ? "replace(" + TEXT + ", '.', '0.')" : TEXT;
      case DATE, TIMESTAMP -> "regexp_replace(" + TEXT + ", ' [(]BC[)](.*)', '\\1 BC')";
      case TEXT,
          INT,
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
          TEXT;
    };
  }

  private String parsed(Type to) {
    return switch (to.kind()) {
      case BOOL -> sql.matches(Check.TRIMMED, "'^(" + BoolDomain.TRUE + ")$'");
      case FLOAT -> "(" + sql.cast(Check.TRIMMED, to) + " + 0e0)";
      case DATE, TIMESTAMP ->
          sql.cast(
              "upper(regexp_replace(%s, '(:[0-9.]+)%s$', '\\1'))"
                  .formatted(Check.TRIMMED, TimestampDomain.OFFSET),
              to);
      case TEXT,
          INT,
          DECIMAL,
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
          sql.cast("upper(" + Check.TRIMMED + ")", to);
    };
  }

  /** With more digits than a float keeps, DuckDB's own cast can be one bit off. */
  private String nearestFloat(Type from) {
    String direct = sql.cast("@0", Type.FLOAT);
    String parsed = sql.cast(TEXT, Type.FLOAT);
    if (from.precision() <= FLOAT_DIGITS) {
      return direct;
    }
    return from.scale() >= FLOAT_DIGITS
        ? parsed
        : "CASE WHEN abs(@0) < %s THEN %s ELSE %s END"
            .formatted(Check.power(FLOAT_DIGITS - from.scale()), direct, parsed);
  }
}
