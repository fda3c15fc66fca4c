package dev.consort.broker.values;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** The arithmetic of dates and durations. Months and seconds never mix in one operation. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  static boolean isTemporal(Atomic value) {
    return value instanceof Atomic.Moment || value instanceof Atomic.TimeSpan;
  }

  /** Whether a value is a duration of only months or only seconds, which alone have a size. */
  static boolean hasSize(Atomic value) {
    return value instanceof Atomic.TimeSpan span && span.cast() != Builtin.TO_DURATION;
  }

  static Atomic apply(NumberOperator operator, Atomic left, Atomic right) {
    boolean commutes = operator == NumberOperator.ADD || operator == NumberOperator.MULTIPLY;
    boolean swaps = commutes && (right instanceof Atomic.Moment || !isTemporal(left));
    Atomic result;
    try {
      result = swaps ? compute(operator, right, left) : compute(operator, left, right);
    } catch (ArithmeticException | DateTimeException overflow) {
      throw new DynamicException("FODT0002", "a date or a duration is out of range");
    }
    if (result == null) {
      throw DynamicException.wrongType(
          operator + " cannot take an " + left.type() + " and an " + right.type());
    }
    return result;
  }

  private static @Nullable Atomic compute(NumberOperator operator, Atomic left, Atomic right) {
    boolean adds = operator == NumberOperator.ADD || operator == NumberOperator.SUBTRACT;
    boolean isAlike = left.type().equals(right.type());
    if (left instanceof Atomic.Moment from) {
      if (right instanceof Atomic.Moment to && isAlike && operator == NumberOperator.SUBTRACT) {
        return new Atomic.TimeSpan(
            Builtin.TO_DAY_TIME, 0, Duration.between(to.instant(), from.instant()));
      }
      return adds && hasSize(right)
          ? moved(from, (Atomic.TimeSpan) right, operator == NumberOperator.ADD ? 1 : -1)
          : null;
    }
    if (!hasSize(left)) {
      return null;
    }
    Atomic.TimeSpan span = (Atomic.TimeSpan) left;
    if (isAlike && (adds || operator == NumberOperator.DIVIDE)) {
      Atomic.Exact result =
          (Atomic.Exact) operator.apply(size(span), size((Atomic.TimeSpan) right));
      return adds ? sized(span, result.value()) : result;
    }
    if (!isTemporal(right)
        && (operator == NumberOperator.MULTIPLY || operator == NumberOperator.DIVIDE)) {
      Atomic.Numeric number = SchemaNumbers.operand(right, operator);
      if (!Double.isFinite(number.toDouble())
          || (number.toDouble() == 0 && operator == NumberOperator.DIVIDE)) {
        throw new ArithmeticException("not a finite duration");
      }
      Atomic factor =
          number instanceof Atomic.Exact
              ? number
              : SchemaNumbers.exact(BigDecimal.valueOf(number.toDouble()), false);
      return sized(span, ((Atomic.Exact) operator.apply(size(span), factor)).value());
    }
    return null;
  }

  private static Atomic moved(Atomic.Moment from, Atomic.TimeSpan by, long sign) {
    LocalDateTime local =
        from.local().plusMonths(sign * by.months()).plus(by.time().multipliedBy(sign));
    return new Atomic.Moment(
        from.isDate() ? local.toLocalDate().atStartOfDay() : local, from.zone(), from.isDate());
  }

  /** In months or in seconds, of which one is zero. */
  private static Atomic.Exact size(Atomic.TimeSpan span) {
    BigDecimal whole = BigDecimal.valueOf(span.months() + span.time().toSeconds());
    return SchemaNumbers.exact(whole.add(BigDecimal.valueOf(span.time().toNanosPart(), 9)), false);
  }

  private static Atomic sized(Atomic.TimeSpan like, BigDecimal size) {
    if (like.cast() == Builtin.TO_YEAR_MONTH) {
      int months = size.add(new BigDecimal("0.5")).setScale(0, RoundingMode.FLOOR).intValueExact();
      return new Atomic.TimeSpan(like.cast(), months, Duration.ZERO);
    }
    long nanos = size.remainder(BigDecimal.ONE).movePointRight(9).longValue();
    return new Atomic.TimeSpan(
        like.cast(), 0, Duration.ofSeconds(size.toBigInteger().longValueExact(), nanos));
  }
}
