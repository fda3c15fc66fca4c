package dev.consort.engine.scalars;

import static dev.consort.engine.scalars.ScalarSql.typeOf;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.PortableRegex;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** A call fails with {@code message} where {@code condition} holds. Both are templates. */
record Check(String condition, String message) {
  /** The text of a cast's argument, as its syntax is matched. */
  static final String TRIMMED = "lower(trim(@0, ' \t\r\n'))";

  static Check of(String condition, ValueFailure failure) {
    return new Check(condition, "'" + failure.message() + "'");
  }

  /** The limits that are Consort's own, or that no engine states in the same words. */
  static List<Check> shared(Expr.Call call, ScalarSql sql) {
    Type type = call.type();
    return switch (call.function()) {
      case CAST -> {
        if (typeOf(call, 0).equals(Type.TEXT) && !Domain.of(type).syntax().equals(".*")) {
          String valid = sql.matches(TRIMMED, sql.quote("^(" + Domain.of(type).syntax() + ")$"));
          yield List.of(
              new Check("NOT " + valid, "'\"' || @0 || '\" is not a valid " + type + "'"));
        }
        yield Set.of(Type.FLOAT, Type.REAL).contains(typeOf(call, 0))
                && (type.isDecimal() || type.equals(Type.NUMERIC))
            ? List.of(of("abs(@0) >= 1e38", ValueFailure.DECIMAL_RANGE))
            : List.of();
      }
      case DIVIDE -> {
        Type divisor = typeOf(call, 1);
        yield type.isDecimal() && divisor.precision() == Type.MAX_PRECISION
            ? List.of(of("abs(@1) >= " + power(37 - divisor.scale()), ValueFailure.DECIMAL_RANGE))
            : List.of();
      }
      case LPAD, RPAD -> List.of(of("@1 > " + ValueFailure.LONGEST_TEXT, ValueFailure.TOO_LONG));
      case REPEAT ->
          List.of(
              of(
                  "length(@0) * CAST(@1 AS FLOAT8) > " + ValueFailure.LONGEST_TEXT,
                  ValueFailure.TOO_LONG));
      case CHR ->
          List.of(
              of(
                  "@0 NOT BETWEEN 1 AND 1114111 OR @0 BETWEEN 55296 AND 57343",
                  ValueFailure.NO_CHARACTER));
      case LIKE ->
          List.of(
              of(
                  sql.matches("@1", sql.quote("(^|[^\\\\])(\\\\\\\\)*\\\\$")),
                  ValueFailure.DANGLING_ESCAPE));
      case MATCHES ->
          List.of(
              new Check(
                  sql.matches("@1", sql.quote(PortableRegex.UNPORTABLE)),
                  "'the regular expression \"' || @1 || '\" is not supported, or must be a constant'"));
      case MAKE_DATE ->
          List.of(
              of(
                  "@0 NOT BETWEEN 1 AND 9999 OR @1 NOT BETWEEN 1 AND 12 OR @2 NOT BETWEEN 1 AND 31",
                  ValueFailure.DATE_RANGE));
      case DIFFERENCE, AGE ->
          List.of(of("NOT (isfinite(@0) AND isfinite(@1))", ValueFailure.INFINITE_DIFFERENCE));
      case DATE_PART ->
          typeOf(call, 1).isMoment()
              ? List.of(of("NOT isfinite(@1)", ValueFailure.INFINITE_PART))
              : List.of();
      case SHIFT ->
          List.of(
              of(
                  "isfinite(@0) AND "
                      + (type.equals(Type.DATE) ? "@0 + " + ScalarSql.position(call, 1) : "@0 + @1")
                      + " NOT BETWEEN DATE '0001-01-01' AND "
                      + (type.equals(Type.DATE)
                          ? "DATE '9999-12-31'"
                          : "TIMESTAMP '9999-12-31 23:59:59.999999'"),
                  ValueFailure.DATE_RANGE));
      default -> List.of();
    };
  }

  /** Ten to a power, as an exact number. */
  static String power(int exponent) {
    return BigDecimal.ONE.scaleByPowerOfTen(exponent).toPlainString();
  }
}
