package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.Set;

/** Conversions between types, asked and unasked. */
final class CastFunctions {
  private static final int INT_DIGITS = 19;

  private CastFunctions() {}

  static Expr cast(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to)) {
      return value;
    } else if (Literals.isNull(value)) {
      return Expr.nullOf(to);
    } else if (Literals.value(value) instanceof String text) {
      return Literals.parse(text, to);
    }
    boolean possible =
        to.equals(Type.TEXT)
            || (from.equals(Type.TEXT) && !to.equals(Type.INTERVAL))
            || areKin(from, to)
            || Set.of(from, to).equals(Set.of(Type.INT, Type.BOOL));
    if (!possible) {
      throw MismatchException.type("cannot cast " + from + " to " + to);
    }
    return Functions.apply(Function.CAST, to, value);
  }

  static boolean isImplicit(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to) || Literals.isNull(value)) {
      return true;
    } else if (Literals.value(value) instanceof String) {
      return isMoment(to) || to.equals(Type.INTERVAL);
    }
    return areKin(from, to) && common(from, to).kind() == to.kind();
  }

  static Expr exact(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to) || !areKin(from, to) || Literals.isNull(value)) {
      return Functions.coerce(value, to);
    }
    Expr converted = cast(value, to);
    boolean loses =
        switch (from.kind()) {
          case FLOAT, TIMESTAMP -> true;
          case DECIMAL -> !to.equals(Type.FLOAT) && from.scale() > to.scale();
          case TEXT, INT, BOOL, DATE, INTERVAL -> false;
        };
    if (!loses) {
      return converted;
    }
    if (value instanceof Expr.Literal && cast(converted, from).equals(value)) {
      return converted;
    }
    Expr message =
        Functions.call("||", cast(value, Type.TEXT), Expr.of(" does not fit " + to + " exactly"));
    return Functions.apply(
        Function.CASE,
        to,
        Functions.call("<>", converted, value),
        Functions.apply(Function.FAIL, to, message),
        converted);
  }

  static Type common(Type left, Type right) {
    if (left.equals(right)) {
      return left;
    } else if (!areKin(left, right)) {
      throw MismatchException.type(left + " and " + right + " have no common type");
    } else if (isMoment(left)) {
      return Type.TIMESTAMP;
    } else if (left.equals(Type.FLOAT) || right.equals(Type.FLOAT)) {
      return Type.FLOAT;
    }
    return decimal(
        Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
  }

  static Type common(List<Expr> values) {
    List<Expr> typed =
        values.stream()
            .filter(value -> !Literals.isNull(value) && !(Literals.value(value) instanceof String))
            .toList();
    boolean anyDecimal = typed.stream().anyMatch(value -> value.type().isDecimal());
    Type common =
        typed.stream()
            .map(value -> anyDecimal ? asDecimal(value).type() : value.type())
            .reduce(CastFunctions::common)
            .orElse(values.stream().allMatch(Literals::isNull) ? nullType(values) : Type.TEXT);
    if (!values.stream().allMatch(value -> isImplicit(value, common))) {
      throw MismatchException.type(Type.TEXT + " and " + common + " have no common type");
    }
    return common;
  }

  /** An int as the narrowest decimal that holds all its values. Anything else stays as it is. */
  static Expr asDecimal(Expr value) {
    return value.type().equals(Type.INT)
        ? cast(value, Type.decimal(Magnitude.of(value).precision(), 0))
        : value;
  }

  /** The decimal with so many digits before and after its point, as far as there is room. */
  static Type decimal(int wholeDigits, int scale) {
    return Type.decimal(Math.max(1, Math.min(Type.MAX_PRECISION, wholeDigits + scale)), scale);
  }

  static int wholeDigits(Type type) {
    return type.isDecimal() ? type.precision() - type.scale() : INT_DIGITS;
  }

  static boolean isMoment(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
  }

  private static Type nullType(List<Expr> nulls) {
    return nulls.stream().map(Expr::type).distinct().count() == 1 ? nulls.get(0).type() : Type.TEXT;
  }

  private static boolean areKin(Type left, Type right) {
    return (left.isNumber() && right.isNumber()) || (isMoment(left) && isMoment(right));
  }
}
