package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.Domain;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a value into a column of another type. It must fit exactly, except that a float column takes
 * the float nearest to a decimal. A constant is tried at once, and anything else row by row.
 */
public final class Fitting {
  private static final int LONGEST_QUOTED = 60;

  private Fitting() {}

  /** The value as that type, or null if it is the wrong kind or a constant that does not fit. */
  public static @Nullable Expr fit(Expr value, Type type) {
    Type from = value.type();
    if (from.equals(type)) {
      return value;
    } else if (isNull(value)) {
      return Expr.nullOf(type);
    } else if (!Operators.comparable(from, type)) {
      return null;
    } else if (value instanceof Expr.Literal literal && literal.value() != null) {
      Object converted = convert(literal.value(), type);
      return converted == null ? null : new Expr.Literal(converted, type);
    } else if (from.equals(Type.INT) && type.equals(Type.FLOAT)) {
      return Functions.exactFloat(value);
    }
    boolean seldomFits =
        from.equals(Type.FLOAT)
            || from.equals(Type.TIMESTAMP)
            || (from.scale() > 0 && type.equals(Type.INT));
    return seldomFits ? null : Functions.exactCast(value, type);
  }

  public static boolean isNull(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() == null;
  }

  /** A constant as a rule would spell it, but for escapes. */
  public static String spell(Expr.Literal constant) {
    Object value = constant.value();
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    return value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
  }

  /** As {@link #fit}, with a problem where it gives null. */
  static @Nullable Expr check(
      Expr value, Relation relation, int column, Place place, List<Problem> problems) {
    Expr fitted = fit(value, relation.columns().get(column).type());
    if (fitted == null) {
      problems.add(mismatch(value, relation, column).at(place));
    }
    return fitted;
  }

  static Problem mismatch(Expr value, Relation relation, int index) {
    Column column = relation.columns().get(index);
    String target = "the column `%s` of `%s`".formatted(column.name(), relation.name());
    String shown = value instanceof Expr.Literal constant ? spell(constant) : "";
    shown = shown.isEmpty() || shown.length() > LONGEST_QUOTED ? "this" : shown;
    String message =
        value instanceof Expr.Literal && Operators.comparable(value.type(), column.type())
            ? "%s does not fit %s exactly, which is %s".formatted(shown, target, column.type())
            : "%s is %s, but %s is %s".formatted(target, column.type(), shown, value.type());
    return Problem.of(Problem.Category.TYPE, message).withHelp(conversion(value, column.type()));
  }

  /** How to make a value that type, or the empty text. */
  private static String conversion(Expr value, Type type) {
    if (value instanceof Expr.Literal constant) {
      if (!(constant.value() instanceof String)) {
        return type.equals(Type.TEXT) ? "put it in double quotes" : "";
      }
      return Operators.isMoment(type) ? "write `" + type + "(\"…\")`" : "";
    }
    boolean converts = value.type().isNumber() || value.type().equals(Type.TEXT);
    return type.equals(Type.TEXT)
            || (converts && (type.equals(Type.INT) || type.equals(Type.FLOAT)))
        ? "convert it with `to_" + type + "(…)`"
        : "";
  }

  private static @Nullable Object convert(Object value, Type type) {
    if (value instanceof LocalDate day) {
      return day.atStartOfDay();
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : null;
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      return null;
    }
    BigDecimal number = new BigDecimal(value.toString());
    if (type.equals(Type.FLOAT)) {
      return Domain.of(type).admit(value instanceof Long ? value : (Object) number.doubleValue());
    }
    try {
      return Domain.of(type).admit(type.isDecimal() ? number : (Object) number.longValueExact());
    } catch (ArithmeticException inexact) {
      return null;
    }
  }
}
