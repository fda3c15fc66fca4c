package dev.consort.algebra.evaluation;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.CompiledCall.Unary;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.DecimalDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.FloatDomain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.IntDomain;
import dev.consort.algebra.values.JsonDomain;
import dev.consort.algebra.values.NumericDomain;
import dev.consort.algebra.values.RealDomain;
import dev.consort.algebra.values.TimeDomain;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.algebra.values.ValueFailure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;

/** Casts that round as PostgreSQL's do. Those to and from text are each type's {@link Domain}. */
final class CastOperations {
  private static final MathContext FLOAT_DIGITS =
      new MathContext(FloatDomain.DIGITS, RoundingMode.HALF_EVEN);

  private CastOperations() {}

  static Unary<Object> between(Type from, Type to) {
    if (from.equals(to)) {
      return value -> value;
    } else if (from.isArray() && to.isArray()) {
      return onElements(between(from.element(), to.element()), to);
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
      case NUMERIC ->
          number ->
              NumericDomain.fit(
                  number instanceof Double || number instanceof Float
                      ? digits(number).stripTrailingZeros()
                      : digits(number));
      case REAL ->
          number ->
              number instanceof Double wide
                  ? RealDomain.fit(wide)
                  : Float.parseFloat(number.toString());
      case TIME -> moment -> ((LocalDateTime) moment).toLocalTime();
      case TIMESTAMPTZ -> {
        InstantDomain target = InstantDomain.of(to);
        yield moment ->
            Infinite.of(moment) == null ? target.at(((OffsetDateTime) moment).toInstant()) : moment;
      }
      case JSON -> document -> document;
      case JSONB -> document -> JsonDomain.NORMAL.parse(document.toString());
      case DATE -> moment -> ((LocalDateTime) moment).toLocalDate();
      case TIMESTAMP ->
          part ->
              part instanceof LocalTime time
                  ? TimestampDomain.ofMicroseconds(TimeDomain.microseconds(time))
                  : DateDomain.start((LocalDate) part);
      case INTERVAL, UUID, BYTEA, ENUM, ARRAY, FOREIGN ->
          throw new IllegalArgumentException("no cast from " + from + " to " + to);
    };
  }

  static <R> Scalar<R> narrow(CompiledCall<R> call) {
    long largest = call.constant(1, Long.class);
    ValueFailure failure =
        largest == Short.MAX_VALUE ? ValueFailure.SMALLINT_RANGE : ValueFailure.INT_RANGE;
    Unary<Object> check =
        onElements(
            number -> {
              failure.when((Long) number > largest || (Long) number < -largest - 1);
              return number;
            },
            call.type());
    return call.binary((Object value, Long unused) -> check.apply(value));
  }

  /** A function of elements as one of arrays, if its result is to be an array. */
  static Unary<Object> onElements(Unary<Object> function, Type result) {
    return result.isArray() ? array -> ((ArrayValue) array).map(result, function::apply) : function;
  }

  private static long whole(Object value) {
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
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
    } else if (value instanceof Float number) {
      ValueFailure.DECIMAL_RANGE.when(!Float.isFinite(number));
      return new BigDecimal(number, new MathContext(RealDomain.DIGITS, RoundingMode.HALF_EVEN));
    }
    return value instanceof Long number ? BigDecimal.valueOf(number) : (BigDecimal) value;
  }
}
