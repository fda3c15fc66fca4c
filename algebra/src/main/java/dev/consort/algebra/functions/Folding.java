package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the calls over constants that are common in filters, so that they are plain literals.
 * One that would fail is left for the engine, which fails only if a row reaches it.
 */
final class Folding {
  private Folding() {}

  static Expr fold(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    if (call.function().nulls() == Function.Nulls.STRICT
        && arguments.stream().anyMatch(Literals::isNull)) {
      // A typed null, unlike a null literal, keeps its type in the calls around it.
      return new Expr.Call(Function.COALESCE, List.of(Expr.nullOf(call.type())), call.type());
    }
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    try {
      Optional<Expr> value =
          switch (call.type().kind()) {
            case INT, DECIMAL ->
                Magnitude.constant(first)
                    .flatMap(a -> Magnitude.constant(last).flatMap(b -> exact(call, a, b)))
                    .flatMap(number -> Literals.rounded(number, call.type()));
            case FLOAT -> toFloat(call.function(), first);
            case DATE, TIMESTAMP -> moment(call, Literals.value(first), last);
            case INTERVAL -> Interval.of(first).flatMap(span -> span(call.function(), span, last));
            default -> Optional.empty();
          };
      return value.orElse(call);
    } catch (ArithmeticException | DateTimeException fails) {
      return call;
    }
  }

  private static Optional<BigDecimal> exact(Expr.Call call, BigDecimal first, BigDecimal last) {
    RoundingMode rounding = call.type().isDecimal() ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    return Optional.ofNullable(
        switch (call.function()) {
          case CAST -> first;
          case NEGATE -> first.negate();
          case ADD -> first.add(last);
          case SUBTRACT -> first.subtract(last);
          case MULTIPLY -> first.multiply(last);
          case DIVIDE -> first.divide(last, call.type().scale(), rounding);
          default -> null;
        });
  }

  private static Optional<Expr> toFloat(Function function, Expr argument) {
    if (function == Function.NEGATE && Literals.value(argument) instanceof Double number) {
      return Optional.of(Literals.of(-number));
    }
    return Magnitude.constant(argument)
        .filter(number -> function == Function.CAST)
        .map(number -> Literals.of(Double.parseDouble(number.toString())));
  }

  private static Optional<Expr> moment(Expr.Call call, @Nullable Object first, Expr last) {
    Object known = first instanceof LocalDate date ? date.atStartOfDay() : first;
    if (!(known instanceof LocalDateTime start)) {
      return Optional.empty();
    }
    Optional<LocalDateTime> result =
        switch (call.function()) {
          case CAST -> Optional.of(start);
          case SHIFT ->
              Literals.value(last) instanceof Long days
                  ? Optional.of(start.plusDays(days))
                  : Interval.of(last).map(span -> span.after(start));
          default -> Optional.empty();
        };
    Type type = call.type();
    return result
        .filter(end -> end.getYear() >= 1 && end.getYear() <= 9999)
        .map(end -> new Expr.Literal(type.equals(Type.DATE) ? end.toLocalDate() : end, type));
  }

  private static Optional<Expr> span(Function function, Interval first, Expr last) {
    Optional<Interval> result =
        switch (function) {
          case NEGATE -> Optional.of(first.times(-1));
          case ADD -> Interval.of(last).map(first::plus);
          case SUBTRACT -> Interval.of(last).map(other -> first.plus(other.times(-1)));
          case MULTIPLY ->
              Literals.value(last) instanceof Double factor && factor == factor.intValue()
                  ? Optional.of(first.times(factor.intValue()))
                  : Optional.empty();
          default -> Optional.empty();
        };
    return result.map(Interval::expression);
  }
}
