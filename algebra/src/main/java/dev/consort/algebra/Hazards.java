package dev.consort.algebra;

import dev.consort.algebra.values.Infinite;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.function.DoublePredicate;

/** Tells from types and constants whether a call can fail on arguments that did not. */
final class Hazards {
  /** Engines hold dates thousands of years past those that sources give, so this many are safe. */
  private static final double SAFE_DAYS = 200 * 366;

  private static final double MICROSECONDS_A_DAY = 86_400e6;

  private Hazards() {}

  static boolean canFail(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    if (arguments.isEmpty()) {
      return false;
    }
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    return switch (call.function()) {
      case CAST -> castCanFail(call, first.type());
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, ABS, ROUND, FLOOR, CEIL ->
          switch (call.type().kind()) {
            case INT, DECIMAL -> exactCanFail(call, last);
            case FLOAT -> floatCanFail(call.function(), first, last);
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
                true;
          };
      case MODULO -> call.type().equals(Type.NUMERIC) || !isConstant(last, divisor -> divisor != 0);
      case TRUNC -> call.type().equals(Type.NUMERIC);
      case NUMERIC_OF_PARTS, JSON_DELETE_PATH, JSON_SET -> true;
      case SUBSTR -> arguments.size() == 3 && !isConstant(last, length -> length >= 0);
      case SPLIT_PART -> !isConstant(last, position -> position != 0);
      case LPAD, RPAD -> !isConstant(arguments.get(1), length -> length <= 1e6);
      case LIKE, MATCHES, AT_ZONE -> !(last instanceof Expr.Literal);
      case SHIFT -> days(last) > SAFE_DAYS;
      case FAIL, SQRT, EXP, LN, LOG10, POWER, SIN, COS, TAN, ASIN, ACOS, REPEAT, CHR, MAKE_DATE ->
          true;
      case DIFFERENCE, AGE -> mayBeInfinite(first) || mayBeInfinite(last);
      case DATE_PART ->
          last.type().equals(Type.INTERVAL)
              ? first.equals(Expr.of("epoch"))
              : call.type().equals(Type.INT) && mayBeInfinite(last);
      case NARROW -> true;
      // No default: a new function that was taken to be safe would fail on rows of no state.
      case AND,
          OR,
          NOT,
          EQUAL,
          NOT_EQUAL,
          LESS,
          LESS_OR_EQUAL,
          GREATER,
          GREATER_OR_EQUAL,
          SAME,
          IS_NULL,
          IS_NOT_NULL,
          IS_TRUE,
          CASE,
          COALESCE,
          GREATEST,
          ATTEMPT,
          EVALUATES,
          NEXT_RANK,
          LEAST,
          IN,
          COMPARE,
          SIGN,
          BIT_AND,
          CBRT,
          ATAN,
          ATAN2,
          LENGTH,
          OCTET_LENGTH,
          CONCAT,
          LOWER,
          UPPER,
          INITCAP,
          LEFT,
          RIGHT,
          STRPOS,
          STARTS_WITH,
          REPLACE,
          TRANSLATE,
          BTRIM,
          LTRIM,
          RTRIM,
          REVERSE,
          ASCII,
          MD5,
          REGEXP_GROUP,
          REGEXP_REPLACE,
          INTERVAL,
          FINITE,
          DATE_TRUNC,
          CANONICAL,
          STORED_TEXT,
          RESTORE,
          NUMERIC_PART,
          ARRAY_OF,
          ARRAY_GET,
          ARRAY_SLICE,
          CARDINALITY,
          ARRAY_CONCAT,
          ARRAY_POSITION,
          ARRAY_POSITIONS,
          ARRAY_REMOVE,
          ARRAY_REPLACE,
          ARRAY_CONTAINS,
          ARRAY_OVERLAPS,
          ARRAY_SORT,
          ARRAY_MODE,
          ARRAY_TO_STRING,
          STRING_TO_ARRAY,
          REGEXP_SPLIT,
          REGEXP_ALL,
          ARRAY_LINES,
          TO_JSON,
          JSON_TYPE,
          JSON_GET,
          JSON_PATH,
          JSON_TEXT,
          JSON_KEYS,
          JSON_VALUES,
          JSON_CONTAINS,
          JSON_HAS_ANY,
          JSON_HAS_ALL,
          JSON_CONCAT,
          JSON_DELETE,
          JSON_STRIP_NULLS ->
          false;
    };
  }

  static boolean mayBeInfinite(Expr moment) {
    if (!(moment instanceof Expr.Call call)) {
      return moment.type().isMoment()
          && (moment instanceof Expr.Field || Infinite.of(((Expr.Literal) moment).value()) != null);
    }
    return switch (call.function()) {
      case FINITE, MAKE_DATE, FAIL -> false;
      case CAST ->
          call.type().isMoment()
              && (call.arguments().get(0).type().equals(Type.TEXT)
                  || mayBeInfinite(call.arguments().get(0)));
      case SHIFT, AT_ZONE, DATE_TRUNC, CASE, COALESCE, GREATEST, LEAST, ATTEMPT ->
          call.arguments().stream().anyMatch(Hazards::mayBeInfinite);
      default -> call.type().isMoment();
    };
  }

  private static boolean castCanFail(Expr.Call call, Type from) {
    return switch (call.type().kind()) {
      case TEXT -> false;
      case INT, DECIMAL -> !Magnitude.fits(call);
      case REAL -> from.equals(Type.TEXT) || from.equals(Type.FLOAT);
      case NUMERIC -> !from.equals(Type.INT) && !from.isDecimal();
      case ARRAY ->
          !from.isArray()
              || new Expr.Call(
                      Function.CAST, Expr.fields(0, List.of(from.element())), call.type().element())
                  .canFail();
      case FLOAT,
          BOOL,
          DATE,
          TIMESTAMP,
          INTERVAL,
          TIMESTAMPTZ,
          TIME,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          FOREIGN ->
          from.equals(Type.TEXT);
    };
  }

  private static boolean exactCanFail(Expr.Call call, Expr last) {
    if (call.function() != Function.DIVIDE) {
      return !Magnitude.fits(call);
    }
    if (call.type().isDecimal()) {
      double limit = Math.pow(10, Type.MAX_PRECISION - 2 - last.type().scale());
      return !isConstant(last, divisor -> divisor != 0 && Math.abs(divisor) < limit)
          || !Magnitude.fits(call);
    }
    return !isConstant(last, divisor -> divisor != 0 && divisor != -1);
  }

  /** PostgreSQL also fails where a product or quotient is too small to tell from zero. */
  private static boolean floatCanFail(Function function, Expr first, Expr last) {
    // Less than half the gap between the two largest floats.
    DoublePredicate absorbed = term -> Math.abs(term) < 1e290;
    DoublePredicate harmless = factor -> factor == 0 || Math.abs(factor) == 1;
    return switch (function) {
      case ADD, SUBTRACT -> !isConstant(first, absorbed) && !isConstant(last, absorbed);
      case MULTIPLY -> !isConstant(first, harmless) && !isConstant(last, harmless);
      case DIVIDE -> !isConstant(last, divisor -> Math.abs(divisor) == 1);
      default -> false;
    };
  }

  /** At most how many days a shift spans. */
  private static double days(Expr shift) {
    if (shift.type().equals(Type.INT)) {
      return Magnitude.of(shift).doubleValue();
    }
    if (shift instanceof Expr.Call call && call.function() == Function.INTERVAL) {
      List<Expr> parts = call.arguments();
      return 31 * days(parts.get(0)) + days(parts.get(1)) + days(parts.get(2)) / MICROSECONDS_A_DAY;
    }
    return Double.POSITIVE_INFINITY;
  }

  private static boolean isConstant(Expr expression, DoublePredicate test) {
    if (expression instanceof Expr.Literal literal && literal.value() instanceof Double number) {
      return test.test(number);
    }
    return Magnitude.constant(expression)
        .map(BigDecimal::doubleValue)
        .filter(test::test)
        .isPresent();
  }
}
