package dev.consort.engine.scalars;

import static dev.consort.engine.scalars.Check.power;
import static dev.consort.engine.scalars.ScalarSql.typeOf;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.ValueFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic in DuckDB, which by itself divides decimals as floats, overflows their products at 18
 * digits, and gives infinity or NaN where PostgreSQL fails.
 */
record DuckDbNumbers(ScalarSql sql) {
  /** The widest decimal that DuckDB keeps in 64 bits. */
  private static final int NARROW = 18;

  /** With one more digit for rounding, these many fit in 128 bits. */
  private static final int HUGE = 37;

  @Nullable String template(Expr.Call call) {
    Type type = call.type();
    return switch (call.function()) {
      // A value that the other side's type cannot hold is the further from zero.
      case COMPARE -> {
        String wide =
            sql.type(
                Type.decimal(
                    Type.MAX_PRECISION,
                    Math.max(typeOf(call, 0).scale(), typeOf(call, 1).scale())));
        String left = "TRY_CAST(@0 AS " + wide + ")";
        String right = "TRY_CAST(@1 AS " + wide + ")";
        yield sql.cast(
            ("CASE WHEN @0 IS NULL OR @1 IS NULL THEN NULL WHEN %1$s IS NULL THEN sign(@0)"
                    + " WHEN %2$s IS NULL THEN -sign(@1) WHEN %1$s < %2$s THEN -1"
                    + " WHEN %1$s > %2$s THEN 1 ELSE 0 END")
                .formatted(left, right),
            type);
      }
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, ROUND, TRUNC, CEIL, SIGN, POWER, ATAN2 ->
          switch (type.kind()) {
            case INT -> whole(call);
            case DECIMAL -> sql.cast(decimal(call), type);
            case FLOAT -> "(" + floating(call) + " + 0e0)";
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
                call.function() == Function.DIVIDE
                    ? "CASE WHEN @0 IS NOT NULL THEN @0 * (1 // @1) END"
                    : null;
          };
      default -> null;
    };
  }

  List<Check> floatChecks(Expr.Call call) {
    String result = sql.standard(call);
    String finite = ScalarSql.each(call, "isfinite(@%d)", " AND ");
    Check overflow = Check.of("isinf(" + result + ") AND " + finite, ValueFailure.FLOAT_RANGE);
    String nonZero = call.function() == Function.MULTIPLY ? "@0 <> 0 AND @1 <> 0" : "@0 <> 0";
    Check underflow =
        Check.of(result + " = 0 AND " + nonZero + " AND " + finite, ValueFailure.FLOAT_RANGE);
    return switch (call.function()) {
      case ADD, SUBTRACT -> List.of(overflow);
      case MULTIPLY, EXP -> List.of(overflow, underflow);
      case DIVIDE ->
          List.of(
              Check.of("@1 = 0 AND NOT isnan(@0)", ValueFailure.DIVISION_BY_ZERO),
              overflow,
              underflow);
      case POWER ->
          List.of(
              Check.of("@0 = 0 AND @1 < 0", ValueFailure.ZERO_POWER),
              Check.of("@0 < 0 AND floor(@1) <> @1", ValueFailure.COMPLEX_POWER),
              overflow,
              underflow);
      case SQRT -> List.of(Check.of("@0 < 0", ValueFailure.NEGATIVE_ROOT));
      case LN, LOG10 ->
          List.of(
              Check.of("@0 = 0", ValueFailure.LOGARITHM_OF_ZERO),
              Check.of("@0 < 0", ValueFailure.NEGATIVE_LOGARITHM));
      case SIN, COS, TAN -> List.of(Check.of("isinf(@0)", ValueFailure.ANGLE_RANGE));
      case ASIN, ACOS ->
          List.of(Check.of("abs(@0) > 1 AND NOT isnan(@0)", ValueFailure.ANGLE_RANGE));
      default -> List.of();
    };
  }

  private static @Nullable String whole(Expr.Call call) {
    boolean neverMinusOne =
        Magnitude.constant(call.arguments().get(1)).filter(by -> by.signum() > 0).isPresent();
    return switch (call.function()) {
      case DIVIDE -> "(@0 // @1)";
      // The least int has a remainder by -1, though it has no quotient.
      case MODULO -> neverMinusOne ? null : "(@0 % CASE WHEN @1 = -1 THEN 1 ELSE @1 END)";
      default -> null;
    };
  }

  /** Floats round to the even neighbour. */
  private String floating(Expr.Call call) {
    return call.function() == Function.ROUND
        ? "CASE WHEN abs(@0 - trunc(@0)) = 0.5 THEN 2 * round(@0 / 2) ELSE round(@0) END"
        : sql.standard(call);
  }

  private String decimal(Expr.Call call) {
    return switch (call.function()) {
      case MULTIPLY -> product(typeOf(call, 0), typeOf(call, 1), call.type());
      case DIVIDE -> quotient(typeOf(call, 0), typeOf(call, 1), call.type());
      default -> sql.standard(call);
    };
  }

  private String product(Type left, Type right, Type result) {
    if (result.scale() < left.scale() + right.scale()) {
      // Whole parts and fractions multiply apart, so that only the last term needs rounding.
      return "%s + %s + %s"
          .formatted(
              sql.cast(wide("trunc(@0)", 0) + " * @1", result),
              sql.cast(fraction("@0", left) + " * trunc(@1)", result),
              sql.cast(fraction("@0", left) + " * " + fraction("@1", right), result));
    }
    return result.precision() <= NARROW ? "@0 * @1" : wide("@0", left.scale()) + " * @1";
  }

  /** Long division of the digits, rounded half away from zero. */
  private String quotient(Type left, Type right, Type result) {
    int shift = result.scale() - left.scale() + right.scale();
    String dividend = digits("@0", left);
    String divisor = digits("@1", right);
    String atOnce =
        "(%1$s * %3$s + sign(@0) * (abs(%2$s) // 2)) // %2$s"
            .formatted(dividend, divisor, hugePower(Math.min(shift, HUGE)));
    String quotient = atOnce;
    if (left.precision() + shift > HUGE) {
      // Each step takes as many digits as the divisor leaves room for.
      String room = "(" + Type.MAX_PRECISION + " - length(CAST(abs(n.d) AS TEXT)))";
      String steps =
          ("list_reduce(list_transform(range(0, %1$d, %2$s), lambda i: struct_pack("
                  + "q := CAST(rpad('1', CAST(1 + least(%2$s, %1$d - i) AS INTEGER), '0') AS HUGEINT),"
                  + " r := CAST(0 AS HUGEINT))), lambda s, p: struct_pack("
                  + "q := s.q * p.q + s.r * p.q // n.d, r := s.r * p.q %% n.d),"
                  + " struct_pack(q := n.n // n.d, r := n.n %% n.d))")
              .formatted(shift, room);
      String stepwise =
          ("list_transform([struct_pack(n := %s, d := %s)], lambda n: list_transform([%s],"
                  + " lambda e: e.q + (e.r + sign(e.r) * (abs(n.d) // 2)) // n.d)[1])[1]")
              .formatted(dividend, divisor, steps);
      quotient =
          "CASE WHEN @0 IS NULL OR @1 IS NULL THEN NULL WHEN %s THEN %s ELSE %s END"
              .formatted(
                  shift > HUGE ? "FALSE" : "abs(" + dividend + ") < " + hugePower(HUGE - shift),
                  atOnce,
                  stepwise);
    }
    Type unit = Type.decimal(result.scale(), result.scale());
    return wide(quotient, 0) + " * " + sql.cast("'" + power(-result.scale()) + "'", unit);
  }

  /** A decimal without its point, as a 128-bit integer. */
  private String digits(String value, Type type) {
    int scale = type.scale();
    if (scale == 0) {
      return "CAST(" + value + " AS HUGEINT)";
    } else if (scale > Type.MAX_PRECISION / 2 - 1) {
      return "CAST(replace(CAST(" + value + " AS TEXT), '.', '') AS HUGEINT)";
    }
    String factor = sql.cast(power(scale), Type.decimal(scale + 1, 0));
    if (type.precision() + scale < NARROW) {
      return "CAST(" + value + " * " + factor + " AS HUGEINT)";
    }
    return "(CAST(trunc(%s) AS HUGEINT) * %s + CAST(%s * %s AS HUGEINT))"
        .formatted(value, hugePower(scale), fraction(value, type), factor);
  }

  private String fraction(String value, Type type) {
    return wide(value + " - " + sql.cast("trunc(" + value + ")", type), type.scale());
  }

  private String wide(String value, int scale) {
    return sql.cast(value, Type.decimal(Type.MAX_PRECISION, scale));
  }

  private static String hugePower(int exponent) {
    return "CAST('" + power(exponent) + "' AS HUGEINT)";
  }
}
