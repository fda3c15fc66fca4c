package dev.consort.algebra.evaluation;

import static dev.consort.algebra.values.Interval.DAY;
import static dev.consort.algebra.values.Interval.HOUR;
import static dev.consort.algebra.values.Interval.MINUTE;
import static dev.consort.algebra.values.TimestampDomain.microseconds;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.algebra.values.ValueFailure;
import dev.consort.algebra.values.Zones;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** Functions of dates, timestamps and intervals. */
final class TimeOperations {
  /** More days than lie between any two dates that an engine holds. */
  private static final long MOST_DAYS = 1_000_000_000;

  private TimeOperations() {}

  static <R> Scalar<R> interval(CompiledCall<R> call) {
    var value =
        new Interval(
            call.constant(0, Long.class).intValue(),
            call.constant(1, Long.class).intValue(),
            call.constant(2, Long.class));
    return row -> value;
  }

  /** A shift that is known to be short never fails, wherever it ends. */
  static <R> Scalar<R> shift(CompiledCall<R> call) {
    boolean isChecked = Function.SHIFT.canFail(call.call());
    if (call.type().equals(Type.DATE)) {
      return call.binary(
          (LocalDate start, Long days) -> {
            if (Infinite.of(start) != null) {
              return start;
            }
            LocalDate end = start.plusDays(Math.max(-MOST_DAYS, Math.min(MOST_DAYS, days)));
            ValueFailure.DATE_RANGE.when(isChecked && !DateDomain.isOrdinary(end.getYear()));
            return end;
          });
    }
    return call.binary(
        (LocalDateTime start, Interval span) -> {
          if (Infinite.of(start) != null) {
            return start;
          }
          LocalDateTime end = span.after(start);
          ValueFailure.DATE_RANGE.when(isChecked && !DateDomain.isOrdinary(end.getYear()));
          return end;
        });
  }

  static <R> Scalar<R> atZone(CompiledCall<R> call) {
    ZoneId constant = call.literal(1) instanceof String name ? Zones.named(name) : null;
    java.util.function.Function<String, ZoneId> zones =
        name -> constant == null ? Zones.named(name) : constant;
    if (call.type().equals(Type.TIMESTAMP)) {
      return call.binary(
          (OffsetDateTime instant, String zone) ->
              Infinite.of(instant) == null
                  ? LocalDateTime.ofInstant(instant.toInstant(), zones.apply(zone))
                  : InstantDomain.inUtc(instant));
    }
    InstantDomain result = InstantDomain.of(call.type());
    return call.binary(
        (LocalDateTime local, String zone) ->
            Infinite.of(local) == null
                ? result.at(Zones.instant(local, zones.apply(zone)))
                : result.fromUtc(local));
  }

  static long daysBetween(LocalDate later, LocalDate earlier) {
    requireFinite(later, earlier);
    return later.toEpochDay() - earlier.toEpochDay();
  }

  static Interval difference(LocalDateTime later, LocalDateTime earlier) {
    requireFinite(later, earlier);
    long between = microseconds(later) - microseconds(earlier);
    return new Interval(0, (int) (between / DAY), between % DAY);
  }

  /** Subtracts field by field, and borrows days from the earlier moment's month. */
  static Interval age(LocalDateTime first, LocalDateTime second) {
    requireFinite(first, second);
    boolean isReversed = first.isBefore(second);
    LocalDateTime later = isReversed ? second : first;
    LocalDateTime earlier = isReversed ? first : second;
    long time = timeOfDay(later) - timeOfDay(earlier);
    int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (time < 0 ? 1 : 0);
    int months = (int) YearMonth.from(earlier).until(YearMonth.from(later), ChronoUnit.MONTHS);
    for (; days < 0; months--) {
      days += earlier.toLocalDate().lengthOfMonth();
    }
    var age = new Interval(months, days, Math.floorMod(time, DAY));
    return isReversed ? age.negated() : age;
  }

  private static void requireFinite(Object one, Object other) {
    ValueFailure.INFINITE_DIFFERENCE.when(Infinite.of(one) != null || Infinite.of(other) != null);
  }

  static LocalDate date(long year, long month, long day) {
    try {
      ValueFailure.DATE_RANGE.when(!DateDomain.isOrdinary(Math.toIntExact(year)));
      return LocalDate.of((int) year, Math.toIntExact(month), Math.toIntExact(day));
    } catch (DateTimeException | ArithmeticException noSuchDay) {
      throw ValueFailure.DATE_RANGE.exception();
    }
  }

  static <R> Scalar<R> truncate(CompiledCall<R> call) {
    String name = call.constant(0, String.class);
    UnaryOperator<LocalDateTime> cut =
        switch (name) {
          case "decade" -> moment -> monthStart(Math.floorDiv(moment.getYear(), 10) * 10, 1);
          case "year" -> moment -> monthStart(moment.getYear(), 1);
          case "quarter" ->
              moment ->
                  monthStart(moment.getYear(), moment.getMonth().firstMonthOfQuarter().getValue());
          case "month" -> moment -> monthStart(moment.getYear(), moment.getMonthValue());
          case "week" -> moment -> moment.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
          case "day" -> moment -> moment.truncatedTo(ChronoUnit.DAYS);
          case "hour" -> moment -> moment.truncatedTo(ChronoUnit.HOURS);
          case "minute" -> moment -> moment.truncatedTo(ChronoUnit.MINUTES);
          case "second" -> moment -> moment.truncatedTo(ChronoUnit.SECONDS);
          default -> throw unknown(name);
        };
    return call.binary(
        (String unit, LocalDateTime moment) ->
            Infinite.of(moment) == null ? cut.apply(moment) : moment);
  }

  private static LocalDateTime monthStart(int year, int month) {
    return LocalDateTime.of(year, month, 1, 0, 0);
  }

  static <R> Scalar<R> part(CompiledCall<R> call) {
    String name = call.constant(0, String.class);
    if (call.type(1).equals(Type.INTERVAL)) {
      ToLongFunction<Interval> part = intervalPart(name);
      return call.binary((String unit, Interval span) -> part.applyAsLong(span));
    }
    ToLongFunction<LocalDateTime> part = momentPart(name);
    boolean isFloat = call.type().equals(Type.FLOAT);
    return call.binary(
        (String unit, Object moment) -> {
          Infinite end = Infinite.of(moment);
          if (end != null) {
            ValueFailure.INFINITE_PART.when(!isFloat);
            return end.asFloat();
          }
          long whole =
              part.applyAsLong(
                  moment instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) moment);
          return isFloat ? (Object) (double) whole : (Object) whole;
        });
  }

  private static ToLongFunction<LocalDateTime> momentPart(String unit) {
    return switch (unit) {
      case "year" -> moment -> withoutYearZero(moment.getYear());
      case "quarter" -> moment -> (moment.getMonthValue() + 2) / 3;
      case "month" -> LocalDateTime::getMonthValue;
      case "day" -> LocalDateTime::getDayOfMonth;
      case "hour" -> LocalDateTime::getHour;
      case "minute" -> LocalDateTime::getMinute;
      case "microsecond" -> moment -> timeOfDay(moment) % MINUTE;
      case "epoch" -> TimestampDomain::microseconds;
      case "week" -> moment -> moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "isoyear" -> moment -> withoutYearZero(moment.get(IsoFields.WEEK_BASED_YEAR));
      case "dow" -> moment -> moment.getDayOfWeek().getValue() % 7;
      case "isodow" -> moment -> moment.getDayOfWeek().getValue();
      case "doy" -> LocalDateTime::getDayOfYear;
      case "decade" -> moment -> Math.floorDiv(moment.getYear(), 10);
      case "century" -> moment -> (moment.getYear() + (moment.getYear() > 0 ? 99 : -100)) / 100;
      default -> throw unknown(unit);
    };
  }

  private static ToLongFunction<Interval> intervalPart(String unit) {
    return switch (unit) {
      case "year" -> span -> span.months() / 12;
      case "month" -> span -> span.months() % 12;
      case "day" -> Interval::days;
      case "hour" -> span -> span.microseconds() / HOUR;
      case "minute" -> span -> span.microseconds() % HOUR / MINUTE;
      case "microsecond" -> span -> span.microseconds() % MINUTE;
      case "epoch" -> TimeOperations::epoch;
      default -> throw unknown(unit);
    };
  }

  /** Here a whole year counts as 365.25 days. */
  private static long epoch(Interval span) {
    long days = span.months() % 12L * Interval.DAYS_A_MONTH + span.days();
    long hours = span.months() / 12 * (365L * 24 + 6) + days * 24;
    try {
      return Math.addExact(Math.multiplyExact(hours, HOUR), span.microseconds());
    } catch (ArithmeticException overflow) {
      throw ValueFailure.INT_RANGE.exception();
    }
  }

  private static long withoutYearZero(int year) {
    return year > 0 ? year : year - 1L;
  }

  private static long timeOfDay(LocalDateTime moment) {
    return moment.toLocalTime().toNanoOfDay() / 1000;
  }

  private static IllegalArgumentException unknown(String unit) {
    return new IllegalArgumentException("no unit " + unit);
  }
}
