package dev.consort.algebra.functions;

import dev.consort.algebra.DecimalFormula;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A quotient of decimals has a fixed number of places, and PostgreSQL's has as many as its values
 * need. That shows where the quotient's rounding decides something: {@code 1.0 / 7 * 7} lies just
 * above 1 with 16 places, and just below with 20. So what is rounded or compared is worked out as a
 * {@link Function#FORMULA}.
 */
final class Quotients {
  /** These give one of their arguments, or only change its sign. */
  private static final Set<Function> PASSING_ON =
      EnumSet.of(
          Function.CASE,
          Function.COALESCE,
          Function.GREATEST,
          Function.LEAST,
          Function.ABS,
          Function.NEGATE);

  /** A larger factor brings the places that a quotient lacks into view. */
  private static final BigDecimal LARGEST_PLAIN_FACTOR = BigDecimal.valueOf(1000);

  private Quotients() {}

  /** The same number, fit to be rounded to so many places or compared with one that has them. */
  static Expr decidedAt(long places, Expr value) {
    // The formula's last digit only marks a remainder, and a half needs the one before.
    return value.type().isDecimal() && places <= value.type().scale() - 2 ? decided(value) : value;
  }

  /** The same two sides, fit to be compared with each other. */
  static CallArguments compared(CallArguments call) {
    Expr left = call.get(0);
    Expr right = call.get(1);
    return new CallArguments(
        call.name(),
        List.of(decidedAt(right.type().scale(), left), decidedAt(left.type().scale(), right)));
  }

  private static Expr decided(Expr value) {
    if (!(value instanceof Expr.Call call) || !call.type().isDecimal()) {
      return value;
    } else if (PASSING_ON.contains(call.function()) || addsPlaces(call)) {
      return new Expr.Call(
          call.function(), call.arguments().stream().map(Quotients::decided).toList(), call.type());
    } else if (!mayUndoDivision(call)) {
      return value;
    }
    return formula(call, call.type());
  }

  /** Arithmetic that {@link #carriesOne}, with PostgreSQL's places as far as the type has them. */
  static Expr formula(Expr arithmetic, Type type) {
    var postfix = new StringBuilder();
    List<Expr> arguments = new ArrayList<>();
    write(arithmetic, postfix, arguments);
    arguments.add(0, Expr.of(postfix.toString()));
    return Functions.apply(Function.FORMULA, type, arguments.toArray(Expr[]::new));
  }

  /** Whether it is a quotient of decimals, or arithmetic on one. */
  static boolean carriesOne(Expr value) {
    return value instanceof Expr.Call call
        && call.type().isDecimal()
        && (DecimalFormula.has(call.function())
            || call.function() == Function.NEGATE
            || addsPlaces(call))
        && (call.function() == Function.DIVIDE
            || call.arguments().stream().anyMatch(Quotients::carriesOne));
  }

  private static boolean addsPlaces(Expr.Call call) {
    Type from = call.arguments().get(0).type();
    return call.function() == Function.CAST
        && from.isDecimal()
        && from.scale() <= call.type().scale()
        && call.type().precision() >= from.precision();
  }

  /**
   * Whether the exact result may be a short decimal where that of a quotient in it is not. No
   * percentage is, and engines compute those faster by their own means.
   */
  private static boolean mayUndoDivision(Expr value) {
    if (!carriesOne(value)) {
      return false;
    }
    var call = (Expr.Call) value;
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(call.arguments().size() - 1);
    boolean undoes =
        switch (call.function()) {
          case ADD, SUBTRACT -> carriesOne(left) && carriesOne(right);
          case MULTIPLY -> !shiftsPoint(left) && !shiftsPoint(right);
          case DIVIDE -> carriesOne(right);
          default -> false;
        };
    return undoes || call.arguments().stream().anyMatch(Quotients::mayUndoDivision);
  }

  private static boolean shiftsPoint(Expr factor) {
    return Magnitude.constant(factor)
        .map(BigDecimal::abs)
        .filter(number -> number.compareTo(LARGEST_PLAIN_FACTOR) <= 0)
        .filter(number -> number.stripTrailingZeros().unscaledValue().bitLength() == 1)
        .isPresent();
  }

  private static void write(Expr value, StringBuilder postfix, List<Expr> operands) {
    if (!carriesOne(value)) {
      postfix.append(DecimalFormula.OPERAND);
      operands.add(value);
      return;
    }
    var call = (Expr.Call) value;
    boolean negates = call.function() == Function.NEGATE;
    if (negates) {
      write(Literals.decimal(BigDecimal.ZERO), postfix, operands);
    }
    call.arguments().forEach(argument -> write(argument, postfix, operands));
    if (call.function() != Function.CAST) {
      postfix.append(DecimalFormula.symbol(negates ? Function.SUBTRACT : call.function()));
    }
  }
}
