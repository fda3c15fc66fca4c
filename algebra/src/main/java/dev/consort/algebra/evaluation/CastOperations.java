package dev.consort.algebra.evaluation;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.CompiledCall.Unary;
import dev.consort.algebra.values.DecimalDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.FloatDomain;
import dev.consort.algebra.values.IntDomain;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Casts that round as PostgreSQL's do. Those to and from text are each type's {@link Domain}. */
final class CastOperations {
  private static final MathContext FLOAT_DIGITS =
      new MathContext(FloatDomain.DIGITS, RoundingMode.HALF_EVEN);

  private CastOperations() {}

  static Unary<Object> between(Type from, Type to) {
    if (from.equals(to)) {
      return value -> value;
    } else if (from.equals(Type.TEXT)) {
      Domain target = Domain.of(to);
      return text -> target.parse((String) text);
    }
    return switch (to.kind()) {
      case TEXT -> Domain.of(from)::print;
      case INT -> CastOperations::whole;
      case FLOAT -> number -> ((Number) number).doubleValue();
      case DECIMAL -> {
        var target = new DecimalDomain(to);
        yield number -> target.fit(digits(number));
      }
      case BOOL -> number -> (Long) number != 0;
      case DATE -> moment -> ((LocalDateTime) moment).toLocalDate();
      case TIMESTAMP -> day -> ((LocalDate) day).atStartOfDay();
      case INTERVAL -> throw new IllegalArgumentException("no cast from " + from + " to " + to);
    };
  }

  private static long whole(Object value) {
    if (value instanceof Double number) {
      ValueFailure.INT_RANGE.when(!(number >= -0x1p63 && number < 0x1p63));
      return (long) Math.rint(number);
    } else if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return IntDomain.fit((BigDecimal) value);
  }

  private static BigDecimal digits(Object value) {
    if (value instanceof Double number) {
      ValueFailure.DECIMAL_RANGE.when(!Double.isFinite(number));
      return new BigDecimal(number, FLOAT_DIGITS);
    }
    return value instanceof Long number ? BigDecimal.valueOf(number) : (BigDecimal) value;
  }
}
