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

  /** Of two kinds in one of these lists, the earlier converts to the later unasked. */
  private static final List<Type.Kind> NUMBERS =
      List.of(Type.Kind.INT, Type.Kind.DECIMAL, Type.Kind.NUMERIC, Type.Kind.REAL, Type.Kind.FLOAT);

  private static final List<Type.Kind> MOMENTS =
      List.of(Type.Kind.DATE, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMPTZ);

  private CastFunctions() {}

  static Expr cast(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to)) {
      return value;
    } else if (Literals.isNull(value)) {
      return Expr.nullOf(to);
    } else if (Literals.isQuoted(value) && to.element().kind() != Type.Kind.FOREIGN) {
      return Literals.parse(String.valueOf(Literals.value(value)), to);
    } else if (goesThroughTexts(from, to)) {
      return cast(cast(value, ArrayFunctions.TEXTS), to);
    } else if (from.equals(Type.TIMESTAMP) && to.equals(Type.TIME)) {
      return Functions.apply(Function.CAST, to, value.finite());
    } else if (isDirect(from, to)) {
      return Functions.apply(Function.CAST, to, value);
    } else if (to.kind() == Type.Kind.TIMESTAMPTZ && from.isMoment()) {
      return ZoneFunctions.instant(cast(value, Type.TIMESTAMP), to);
    } else if (from.kind() == Type.Kind.TIMESTAMPTZ && (to.isMoment() || to.equals(Type.TIME))) {
      return cast(ZoneFunctions.local(value), to);
    } else if (from.equals(Type.TIME) && to.equals(Type.INTERVAL)) {
      return Functions.call("-", value, Literals.parse("00:00", Type.TIME));
    } else if (from.equals(Type.INTERVAL) && to.equals(Type.TIME)) {
      return Functions.call("+", Literals.parse("00:00", Type.TIME), value);
    } else if (from.equals(Type.JSONB) && (to.isNumber() || to.equals(Type.BOOL))) {
      return JsonFunctions.plain(value, to);
    }
    throw MismatchException.type("cannot cast " + from + " to " + to);
  }

  /** An array is read element by element. One of instants is printed so, as it is stored in UTC. */
  private static boolean goesThroughTexts(Type from, Type to) {
    return from.equals(Type.TEXT)
        ? to.isArray() && !to.equals(ArrayFunctions.TEXTS)
        : to.equals(Type.TEXT) && from.isArray() && from.element().kind() == Type.Kind.TIMESTAMPTZ;
  }

  /** Whether {@link Function#CAST} does it. */
  private static boolean isDirect(Type from, Type to) {
    if (from.isArray() && to.isArray()) {
      return isDirect(from.element(), to.element());
    } else if (from.kind() == Type.Kind.TIMESTAMPTZ && to.kind() == from.kind()) {
      return true;
    }
    return to.equals(Type.TEXT)
        || (from.equals(Type.TEXT) && to.element().kind() != Type.Kind.FOREIGN)
        || (from.isNumber() && to.isNumber())
        || (from.isJson() && to.isJson())
        || Set.of(from, to).equals(Set.of(Type.DATE, Type.TIMESTAMP))
        || Set.of(from, to).equals(Set.of(Type.INT, Type.BOOL));
  }

  static boolean isImplicit(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to) || Literals.isNull(value)) {
      return true;
    } else if (Literals.isQuoted(value)) {
      return !to.isNumber() && !to.equals(Type.BOOL);
    }
    return areKin(from, to) && common(from, to).element().kind() == to.element().kind();
  }

  static Expr exact(Expr value, Type to) {
    Type from = value.type();
    if (from.equals(to) || !areKin(from, to) || Literals.isNull(value)) {
      return Functions.coerce(value, to);
    }
    Expr converted = cast(value, to);
    if (!canLose(from.element(), to.element())) {
      return converted;
    }
    if (value instanceof Expr.Literal && cast(converted, from).equals(value)) {
      return converted;
    }
    Expr message =
        Functions.call("||", cast(value, Type.TEXT), Expr.of(" does not fit " + to + " exactly"));
    // A real is the one that was meant if it prints the same digits.
    Expr back = to.equals(Type.REAL) ? cast(cast(converted, Type.TEXT), Type.FLOAT) : converted;
    return Functions.apply(
        Function.CASE,
        to,
        Functions.call("<>", back, value),
        Functions.apply(Function.FAIL, to, message),
        converted);
  }

  private static boolean canLose(Type from, Type to) {
    return to.equals(Type.REAL)
        || switch (from.kind()) {
          case FLOAT -> true;
          case TIMESTAMP, TIMESTAMPTZ -> to.equals(Type.DATE);
          case REAL -> !to.equals(Type.FLOAT);
          case NUMERIC -> to.isDecimal() || to.equals(Type.INT);
          case DECIMAL -> (to.isDecimal() || to.equals(Type.INT)) && from.scale() > to.scale();
          case TEXT,
              INT,
              BOOL,
              DATE,
              INTERVAL,
              TIME,
              UUID,
              BYTEA,
              ENUM,
              JSON,
              JSONB,
              ARRAY,
              FOREIGN ->
              false;
        };
  }

  static Type common(Type left, Type right) {
    if (left.equals(right)) {
      return left;
    } else if (!areKin(left, right)) {
      throw MismatchException.type(left + " and " + right + " have no common type");
    } else if (left.isArray()) {
      return common(left.element(), right.element()).array();
    }
    List<Type.Kind> order = left.isNumber() ? NUMBERS : MOMENTS;
    int sign = order.indexOf(left.kind()) - order.indexOf(right.kind());
    // Of two zones, UTC is the one that nobody chose.
    Type later = sign > 0 || (sign == 0 && right.name().equals(Type.UTC)) ? left : right;
    return later.isDecimal()
        ? decimal(
            Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()))
        : later;
  }

  static Type common(List<Expr> values) {
    List<Expr> typed =
        values.stream()
            .filter(value -> !Literals.isNull(value) && !Literals.isQuoted(value))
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

  /** As PostgreSQL does, an operator takes a real beside another kind of number as a float. */
  static Type ofOperands(Type common, List<Expr> operands) {
    return common.equals(Type.REAL)
            && operands.stream().anyMatch(it -> !it.type().equals(common) && !Literals.isNull(it))
        ? Type.FLOAT
        : common;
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

  private static Type nullType(List<Expr> nulls) {
    return nulls.stream().map(Expr::type).distinct().count() == 1 ? nulls.get(0).type() : Type.TEXT;
  }

  static boolean areKin(Type left, Type right) {
    if (left.isArray() && right.isArray()) {
      Type first = left.element();
      Type second = right.element();
      return first.equals(second) || (areKin(first, second) && isDirect(first, second));
    }
    return (left.isNumber() && right.isNumber()) || (left.isMoment() && right.isMoment());
  }
}
