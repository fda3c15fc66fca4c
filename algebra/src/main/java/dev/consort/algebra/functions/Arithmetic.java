package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.CastFunctions.wholeDigits;
import static dev.consort.algebra.functions.Functions.apply;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;

/** The operators {@code + - * / %}, and the types of their results. */
final class Arithmetic {
  /** The fewest places of a quotient. */
  private static final int QUOTIENT_SCALE = 16;

  /** A product too wide for any decimal keeps all its places only up to this many. */
  private static final int EXACT_PRODUCT_SCALE = 20;

  private Arithmetic() {}

  static void define(FunctionTable table) {
    table.add("+", 1, 2, call -> call.size() == 1 ? signed(call) : binary(Function.ADD, call));
    table.add(
        "-",
        1,
        2,
        call -> call.size() == 1 ? negate(signed(call)) : binary(Function.SUBTRACT, call));
    table.add("*", 2, 2, call -> binary(Function.MULTIPLY, call));
    table.add("/", 2, 2, call -> binary(Function.DIVIDE, call));
    table.add("%, mod", 2, 2, call -> binary(Function.MODULO, call));
    table.add("&", Function.BIT_AND, Type.INT, Type.INT, Type.INT);
  }

  static Expr negate(Expr value) {
    return ofSameType(Function.NEGATE, value);
  }

  /** A function that keeps its argument's type. A real is computed as a float. */
  static Expr ofSameType(Function function, Expr value) {
    return value.type().equals(Type.REAL)
        ? CastFunctions.cast(
            apply(function, Type.FLOAT, CastFunctions.cast(value, Type.FLOAT)), Type.REAL)
        : apply(function, value.type(), value);
  }

  /** An argument that must be a number. A null is an int. */
  static Expr number(CallArguments call, int index) {
    return call.get(index).type().isNumber() ? call.get(index) : call.as(index, Type.INT);
  }

  private static Expr signed(CallArguments call) {
    return call.is(0, Type.Kind.INTERVAL) ? call.get(0) : number(call, 0);
  }

  private static Expr binary(Function operator, CallArguments call) {
    if (operator == Function.SUBTRACT && call.is(0, Type.Kind.JSONB)) {
      return JsonFunctions.without(call);
    } else if (call.values().stream().anyMatch(TimeFunctions::isTemporal)) {
      return TimeFunctions.arithmetic(operator, call);
    }
    Expr left = number(call, 0);
    Expr right = number(call, 1);
    Type type =
        CastFunctions.ofOperands(
            CastFunctions.common(left.type(), right.type()), List.of(left, right));
    if (type.isDecimal()) {
      return decimal(operator, CastFunctions.asDecimal(left), CastFunctions.asDecimal(right));
    } else if (operator == Function.MODULO && (type.equals(Type.FLOAT) || type.equals(Type.REAL))) {
      throw call.mismatch();
    } else if (type.equals(Type.REAL)) {
      return CastFunctions.cast(over(operator, Type.FLOAT, left, right), type);
    }
    return over(operator, type, left, right);
  }

  private static Expr decimal(Function operator, Expr left, Expr right) {
    Type a = left.type();
    Type b = right.type();
    int scale = Math.max(a.scale(), b.scale());
    return switch (operator) {
      case MULTIPLY -> product(left, right);
      case DIVIDE ->
          apply(
              operator,
              CastFunctions.decimal(
                  wholeDigits(a) + b.scale(), Math.max(QUOTIENT_SCALE, a.scale())),
              left,
              right);
      case MODULO -> over(operator, CastFunctions.common(a, b), left, right);
      default -> {
        int whole = Math.max(wholeDigits(a), wholeDigits(b)) + 1;
        Type type = CastFunctions.decimal(whole, scale);
        yield whole > wholeDigits(type)
            ? over(operator, type, left, right)
            : apply(operator, type, left, right);
      }
    };
  }

  private static Expr product(Expr left, Expr right) {
    Type a = left.type();
    Type b = right.type();
    int scale = a.scale() + b.scale();
    if (scale > Type.MAX_PRECISION) {
      return product(halfScale(left), halfScale(right));
    }
    int whole = wholeDigits(a) + wholeDigits(b);
    if (whole + scale > Type.MAX_PRECISION && scale > EXACT_PRODUCT_SCALE) {
      scale = Math.max(QUOTIENT_SCALE, Math.max(a.scale(), b.scale()));
    }
    return apply(Function.MULTIPLY, CastFunctions.decimal(whole, scale), left, right);
  }

  private static Expr halfScale(Expr value) {
    int scale = Math.min(value.type().scale(), Type.MAX_PRECISION / 2);
    return CastFunctions.cast(value, CastFunctions.decimal(wholeDigits(value.type()) + 1, scale));
  }

  private static Expr over(Function operator, Type type, Expr left, Expr right) {
    return apply(operator, type, CastFunctions.cast(left, type), CastFunctions.cast(right, type));
  }
}
