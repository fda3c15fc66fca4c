package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * PostgreSQL cannot catch an error inside a query, so an attempt first asks whether its expression
 * would succeed. Cheap tests on the arguments settle nearly every row; a function that does catch
 * errors tries the call for the rest.
 */
record PostgresAttempts(PostgresScalars sql, String schema) {
  private static final String TRUE = "TRUE";

  String helper() {
    return """
        CREATE OR REPLACE FUNCTION %s."#succeeds"(call text, arguments text[]) RETURNS boolean
        LANGUAGE plpgsql STABLE AS $$
        BEGIN
          EXECUTE 'SELECT ' || call USING arguments;
          RETURN true;
        EXCEPTION WHEN data_exception THEN
          RETURN false;
        END $$"""
        .formatted(schema);
  }

  String attempt(Expr expression) {
    return "CASE WHEN " + succeeds(expression) + " THEN " + sql.render(expression) + " END";
  }

  /** A condition that cannot fail and is never null. */
  private String succeeds(Expr expression) {
    if (!expression.canFail()) {
      return TRUE;
    }
    var call = (Expr.Call) expression;
    List<Expr> arguments = call.arguments();
    var cases = new StringBuilder("CASE");
    for (int index = 0; index < arguments.size(); index++) {
      Expr argument = arguments.get(index);
      if (argument.canFail()) {
        cases.append(" WHEN NOT ").append(succeeds(argument)).append(" THEN FALSE");
      }
      String decides =
          switch (call.function()) {
            case AND -> "NOT %s";
            case OR -> "%s";
            case COALESCE -> "%s IS NOT NULL";
            case CASE -> index + 1 < arguments.size() ? "%s" : "";
            default -> "";
          };
      if (!decides.isEmpty()) {
        String outcome = call.function() == Function.CASE ? succeeds(arguments.get(++index)) : TRUE;
        cases.append(" WHEN ").append(decides.formatted(sql.render(argument)));
        cases.append(" THEN ").append(outcome);
      }
    }
    String own = call.function().canFail(call) ? sql.fill(guard(call), sql.arguments(call)) : TRUE;
    return cases.length() == "CASE".length() ? own : cases + " ELSE " + own + " END";
  }

  /** Whether the call succeeds on arguments that did. */
  private String guard(Expr.Call call) {
    if (call.function() == Function.FAIL) {
      return "(@0 IS NULL)";
    }
    List<String> parameters =
        IntStream.range(0, call.arguments().size())
            .mapToObj(i -> sql.cast("$1[" + (i + 1) + "]", ScalarSql.typeOf(call, i)))
            .toList();
    String trial =
        "%s.\"#succeeds\"(%s, ARRAY[%s])"
            .formatted(
                schema,
                sql.quote(sql.fill(sql.checked(call), parameters)),
                ScalarSql.each(call, "CAST(@%d AS TEXT)", ", "));
    boolean divides = call.function() == Function.DIVIDE || call.function() == Function.MODULO;
    return "CASE WHEN %s THEN TRUE WHEN %s THEN TRUE WHEN %s THEN FALSE ELSE %s END"
        .formatted(
            ScalarSql.each(call, "@%d IS NULL", " OR "),
            plainlySucceeds(call),
            divides && !call.type().equals(Type.FLOAT) ? "@1 = 0" : plainlyFails(call),
            trial);
  }

  private String plainlyFails(Expr.Call call) {
    return call.function() == Function.CAST
        ? sql.checks(call).stream().map(Check::condition).findFirst().orElse("FALSE")
        : "FALSE";
  }

  private String plainlySucceeds(Expr.Call call) {
    Type type = call.type();
    Type first = ScalarSql.typeOf(call, 0);
    if (type.equals(Type.NUMERIC) && first.equals(type)) {
      boolean divides = call.function() == Function.DIVIDE || call.function() == Function.MODULO;
      return "CASE WHEN %s THEN NOT %s END"
          .formatted(divides ? "@1 <> 0" : TRUE, PostgresValues.isTooLong(sql.unchecked(call)));
    }
    String limit = type.isDecimal() ? "1e" + (type.precision() - type.scale() - 1) : "9e18";
    return switch (call.function()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, ABS, ROUND, FLOOR, CEIL ->
          switch (type.kind()) {
            case FLOAT ->
                ScalarSql.each(call, "(@%1$d = 0 OR abs(@%1$d) BETWEEN 1e-150 AND 1e150)", " AND ")
                    + (call.function() == Function.DIVIDE ? " AND @1 <> 0" : "");
            case INT, DECIMAL ->
                switch (call.function()) {
                  case MODULO -> "@1 <> 0";
                  case DIVIDE ->
                      "abs(@1 + 0.0) < %s AND abs(@0 + 0.0) < abs(@1 + 0.0) * %s"
                          .formatted(Check.power(37 - ScalarSql.typeOf(call, 1).scale()), limit);
                  case MULTIPLY -> "abs((@0 + 0.0) * @1) < " + limit;
                  default -> ScalarSql.each(call, "abs(@%d + 0.0)", " + ") + " < " + limit;
                };
            case TEXT,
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
                "FALSE";
          };
      case CAST ->
          first.isNumber() && type.isBasic()
              ? "abs(@0 + 0.0) < " + limit
              : switch (type.kind()) {
                case INT -> "@0 ~ '^-?[0-9]{1,18}$'";
                case FLOAT -> "@0 ~ '^-?[0-9]{1,30}([.][0-9]{1,30})?$'";
                case UUID, TIME, ENUM -> "NOT (" + plainlyFails(call) + ")";
                case TEXT,
                    DECIMAL,
                    BOOL,
                    DATE,
                    TIMESTAMP,
                    INTERVAL,
                    REAL,
                    NUMERIC,
                    TIMESTAMPTZ,
                    BYTEA,
                    JSON,
                    JSONB,
                    ARRAY,
                    FOREIGN ->
                    "FALSE";
              };
      case NARROW -> type.isArray() ? "FALSE" : "@0 BETWEEN -@1 AND @1";
      case DIFFERENCE, AGE -> "isfinite(@0) AND isfinite(@1)";
      case DATE_PART -> ScalarSql.typeOf(call, 1).isMoment() ? "isfinite(@1)" : "FALSE";
      case SQRT -> "@0 >= 0";
      case LN, LOG10 -> "@0 > 0";
      case EXP -> "abs(@0) < 700";
      case SIN, COS, TAN -> "abs(@0) < 1e308";
      case ASIN, ACOS -> "abs(@0) <= 1";
      case SUBSTR -> "@2 >= 0";
      case SPLIT_PART -> "@2 <> 0";
      case LIKE -> "strpos(@1, chr(92)) = 0";
      case SHIFT ->
          "@0 BETWEEN DATE '1000-01-01' AND DATE '9000-01-01' AND "
              + (type.equals(Type.DATE)
                  ? "@1 BETWEEN -300000 AND 300000"
                  : "abs(date_part('year', @1)) < 300 AND abs(date_part('day', @1)) < 100000"
                      + " AND abs(date_part('hour', @1)) < 1000000");
      default -> "FALSE";
    };
  }
}
