package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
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
    } else if (standsFor(value, type)) {
      return Domain.orNull(() -> Domain.of(type).parse(String.valueOf(Literals.value(value))))
              instanceof Serializable parsed
          ? new Expr.Literal(parsed, type)
          : null;
    } else if (!Operators.comparable(from, type)) {
      return null;
    } else if (value instanceof Expr.Literal literal
        && literal.value() != null
        && (type.isNumber() || type.isBasic())
        && (from.isNumber() || from.isBasic())) {
      Object converted = convert(literal.value(), type);
      return converted == null ? null : new Expr.Literal(converted, type);
    } else if (from.equals(Type.INT) && type.equals(Type.FLOAT)) {
      return Functions.exactFloat(value);
    }
    boolean seldomFits =
        (from.equals(Type.FLOAT) && !type.equals(Type.REAL))
            || (type.equals(Type.DATE) && !from.equals(type))
            || (from.scale() > 0 && type.equals(Type.INT));
    return seldomFits ? null : Functions.exactCast(value, type);
  }

  /**
   * As {@link #fit}, and within the column's declared limit. A relation is a set, so it has one
   * form for equal numbers. Equal intervals shift dates differently, and stay as they are.
   */
  public static @Nullable Expr into(Expr value, Relation relation, int index) {
    Column column = relation.columns().get(index);
    Type type = column.type();
    Expr fitted = fit(value, type);
    boolean hasOneForm =
        relation.kind() == Relation.Kind.RELATION
            && type.hasVariants()
            && !type.element().equals(Type.INTERVAL);
    if (fitted instanceof Expr.Literal literal && literal.value() != null) {
      Object held = column.limited(literal.value());
      return held == null
          ? null
          : new Expr.Literal(hasOneForm ? Domain.of(type).canonical(held) : held, type);
    } else if (fitted == null || isNull(fitted)) {
      return fitted;
    }
    return hasOneForm ? Functions.key(fitted) : Functions.limited(fitted, column);
  }

  /** Whether it is a text in quotes, and the type has no other way to write its values. */
  static boolean standsFor(Expr value, Type type) {
    return Literals.isQuoted(value)
        && !type.isNumber()
        && (!type.isBasic() || type.equals(Type.INTERVAL));
  }

  public static boolean isNull(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() == null;
  }

  /** A constant as a rule would spell it, but for escapes. */
  public static String spell(Expr.Literal constant) {
    Object value = constant.value();
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value != null && Infinite.of(value) != null) {
      return Domain.of(constant.type()).print(value);
    }
    return value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
  }

  /** As {@link #fit}, with a problem where it gives null. */
  static @Nullable Expr check(
      Expr value, Relation relation, int column, Place place, List<Problem> problems) {
    Expr fitted = into(value, relation, column);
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
        value instanceof Expr.Literal
                && (Operators.comparable(value.type(), column.type())
                    || standsFor(value, column.type()))
            ? "%s does not fit %s exactly, which is %s".formatted(shown, target, column.typeName())
            : "%s is %s, but %s is %s".formatted(target, column.typeName(), shown, value.type());
    return Problem.of(Problem.Category.TYPE, message).withHelp(conversion(value, column.type()));
  }

  /** How to make a value that type, or the empty text. */
  private static String conversion(Expr value, Type type) {
    if (value instanceof Expr.Literal constant) {
      if (!(constant.value() instanceof String)) {
        return type.equals(Type.TEXT) ? "put it in double quotes" : "";
      }
      if (!type.labels().isEmpty()) {
        return "its labels are " + String.join(", ", type.labels());
      }
      return Operators.isMoment(type) ? "write `" + type + "(\"…\")`" : "";
    }
    boolean converts = value.type().isNumber() || value.type().equals(Type.TEXT);
    return (type.equals(Type.TEXT) && !value.type().equals(type))
            || (converts && (type.equals(Type.INT) || type.equals(Type.FLOAT)))
        ? "convert it with `to_" + type + "(…)`"
        : "";
  }

  private static @Nullable Object convert(Object value, Type type) {
    if (value instanceof LocalDate day) {
      return DateDomain.start(day);
    } else if (value instanceof LocalDateTime moment) {
      return DateDomain.start(moment.toLocalDate()).equals(moment) ? moment.toLocalDate() : null;
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      return Domain.of(type).admit(value);
    }
    BigDecimal number = new BigDecimal(value.toString());
    if (type.equals(Type.FLOAT) || type.equals(Type.REAL)) {
      return Domain.of(type).admit(value instanceof Long ? value : (Object) number.doubleValue());
    }
    try {
      return Domain.of(type)
          .admit(!type.equals(Type.INT) ? number : (Object) number.longValueExact());
    } catch (ArithmeticException inexact) {
      return null;
    }
  }
}
