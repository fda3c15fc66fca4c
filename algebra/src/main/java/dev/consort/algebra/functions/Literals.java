package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.TimestampDomain;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes and reads constants. */
public final class Literals {
  private static final Pattern DAY_WITH_OFFSET =
      Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})(?= )(" + TimestampDomain.OFFSET + ")");
  private static final Pattern CLOCK_WITH_OFFSET =
      Pattern.compile("([0-9]{2}:[0-9:.]++)" + TimestampDomain.OFFSET);

  private Literals() {}

  /** A literal's value; null for a null and for any other expression. */
  public static @Nullable Object value(Expr expression) {
    return expression instanceof Expr.Literal literal ? literal.value() : null;
  }

  static boolean isNull(Expr expression) {
    return expression instanceof Expr.Literal literal && literal.value() == null;
  }

  /** Whether it is a text in quotes, which can stand for a value of most other types. */
  public static boolean isQuoted(Expr expression) {
    return value(expression) != null && expression.type().equals(Type.TEXT);
  }

  /** Whether it is quoted, or a null that nothing has given a type. */
  public static boolean isUntyped(Expr expression) {
    return expression instanceof Expr.Literal && expression.type().equals(Type.TEXT);
  }

  static Expr of(double value) {
    return new Expr.Literal(value + 0.0, Type.FLOAT);
  }

  /** The constant that has this value. */
  public static Expr of(Object value, Type type) {
    return value instanceof Interval span
        ? new Expr.Call(
            Function.INTERVAL,
            List.of(Expr.of(span.months()), Expr.of(span.days()), Expr.of(span.microseconds())),
            type)
        : new Expr.Literal(value, type);
  }

  /** A decimal of the narrowest type. */
  static Expr decimal(BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
    if (precision > Type.MAX_PRECISION) {
      throw MismatchException.type(value + " has more than " + Type.MAX_PRECISION + " digits");
    }
    return new Expr.Literal(
        value.setScale(scale, RoundingMode.UNNECESSARY),
        Type.decimal(Math.max((int) precision, 1), scale));
  }

  /** Whether it is a literal, or the call that stands for a constant interval. */
  static boolean isConstant(Expr expression) {
    return expression instanceof Expr.Literal
        || (expression instanceof Expr.Call call && call.function() == Function.INTERVAL);
  }

  static Expr parse(String written, Type type) {
    try {
      return of(Domain.of(type).parse(plain(written, type)), type);
    } catch (ConsortException invalid) {
      String hint =
          type.labels().isEmpty() ? "" : ", which is one of " + String.join(", ", type.labels());
      if (type.isMoment() && written.strip().matches("(?i)now|today|tomorrow|yesterday")) {
        hint = ": for a time that moves, write now() or current_date";
      }
      Problem.Code cause = invalid.problems().get(0).code();
      throw new MismatchException(
          Problem.Category.TYPE,
          cause == Problem.Code.GENERAL ? Problem.Code.INVALID_VALUE : cause,
          "\"" + written + "\" is not a valid " + type + hint);
    }
  }

  /** Drivers that write parameters into a query add their offset to a day or a time of day. */
  private static String plain(String written, Type type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> respelled(written, DAY_WITH_OFFSET, "$1 00:00$2");
      case TIME -> respelled(written, CLOCK_WITH_OFFSET, "$1");
      case TEXT,
          INT,
          FLOAT,
          DECIMAL,
          BOOL,
          INTERVAL,
          REAL,
          NUMERIC,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          ARRAY,
          FOREIGN ->
          written;
    };
  }

  private static String respelled(String written, Pattern form, String replacement) {
    Matcher whole = form.matcher(written);
    return whole.matches() ? whole.replaceFirst(replacement) : written;
  }
}
