package dev.consort.algebra;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Bounds the absolute value of an {@code int} or decimal expression, to rule out overflow. */
public final class Magnitude {
  private static final BigDecimal LARGEST_INT = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final BigDecimal LARGEST_COUNT = BigDecimal.valueOf(Integer.MAX_VALUE);

  private Magnitude() {}

  /** No value of the expression is further from zero. */
  public static BigDecimal of(Expr expression) {
    Type type = expression.type();
    BigDecimal limit = type.isDecimal() ? largest(type) : LARGEST_INT.add(BigDecimal.ONE);
    if (expression instanceof Expr.Literal) {
      return constant(expression).orElse(BigDecimal.ZERO).abs();
    }
    return expression instanceof Expr.Call call ? reach(call).map(limit::min).orElse(limit) : limit;
  }

  /** The value of an {@code int} or decimal literal. */
  public static Optional<BigDecimal> constant(Expr expression) {
    Object value = expression instanceof Expr.Literal literal ? literal.value() : null;
    if (expression.type().equals(Type.NUMERIC)) {
      return Optional.empty();
    } else if (value instanceof Long number) {
      return Optional.of(BigDecimal.valueOf(number));
    }
    return value instanceof BigDecimal number ? Optional.of(number) : Optional.empty();
  }

  public static BigDecimal largest(Type type) {
    return type.isDecimal()
        ? BigDecimal.TEN.pow(type.precision()).subtract(BigDecimal.ONE).movePointLeft(type.scale())
        : LARGEST_INT;
  }

  /** Whether the call's type holds every result. */
  public static boolean fits(Expr.Call call) {
    return reach(call).filter(bound -> bound.compareTo(largest(call.type())) <= 0).isPresent();
  }

  /** A bound that follows from the arguments, whatever the call's own type can hold. */
  private static Optional<BigDecimal> reach(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    BigDecimal bound =
        switch (call.function()) {
          case ADD, SUBTRACT -> of(first).add(of(last));
          case MULTIPLY -> of(first).multiply(of(last));
          case DIVIDE -> of(first).divide(smallest(last), call.type().scale(), RoundingMode.UP);
          case MODULO -> of(first).min(of(last));
          case NEGATE, ABS, FLOOR, CEIL, TRUNC, ATTEMPT -> of(first);
          case ROUND ->
              of(first).setScale(constant(last).orElseThrow().intValue(), RoundingMode.UP);
          case CAST ->
              switch (first.type().kind()) {
                case INT, DECIMAL -> of(first);
                case BOOL -> BigDecimal.ONE;
                case TEXT,
                    FLOAT,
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
                    null;
              };
          case CASE ->
              IntStream.range(0, arguments.size() / 2)
                  .mapToObj(branch -> of(arguments.get(2 * branch + 1)))
                  .reduce(of(last), BigDecimal::max);
          case COALESCE, GREATEST, LEAST ->
              arguments.stream().map(Magnitude::of).reduce(BigDecimal.ZERO, BigDecimal::max);
          case NARROW -> of(first);
          case FAIL -> BigDecimal.ZERO;
          case SIGN, COMPARE -> BigDecimal.ONE;
          case LENGTH, OCTET_LENGTH, STRPOS, ASCII, DIFFERENCE, CARDINALITY, ARRAY_POSITION ->
              LARGEST_COUNT;
          case DATE_PART ->
              first.equals(Expr.of("epoch")) || last.type().equals(Type.INTERVAL)
                  ? null
                  : LARGEST_COUNT;
          default -> null;
        };
    return Optional.ofNullable(bound)
        .map(number -> number.setScale(call.type().scale(), RoundingMode.UP));
  }

  private static BigDecimal smallest(Expr divisor) {
    return constant(divisor)
        .filter(number -> number.signum() != 0)
        .map(BigDecimal::abs)
        .orElse(BigDecimal.ONE.movePointLeft(divisor.type().scale()));
  }
}
