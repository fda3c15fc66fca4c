package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;

/** Functions of dates and timestamps. */
final class Moments {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final int LAST_YEAR = 9999;

  private Moments() {}

  static Object apply(Operands call) {
    try {
      return switch (call.function()) {
        case SHIFT -> shifted(call);
        case DIFFERENCE -> {
          long between = ChronoUnit.MICROS.between(call.moment(1), call.moment(0));
          yield call.result().equals(Type.INT)
              ? (Object) (between / Span.DAY)
              : new Span(0, (int) (between / Span.DAY), between % Span.DAY).encode();
        }
        case AGE -> age(call.moment(0), call.moment(1)).encode();
        case MAKE_DATE ->
            inRange(
                    LocalDate.of(call.position(0), call.position(1), call.position(2))
                        .atStartOfDay())
                .toLocalDate();
        case DATE_TRUNC ->
            LocalDate.of(Math.floorDiv(call.moment(1).getYear(), 10) * 10, 1, 1).atStartOfDay();
        default ->
            call.type(1).equals(Type.INTERVAL)
                ? call.span(1).part(call.text(0))
                : part(call.text(0), call.moment(1));
      };
    } catch (DateTimeException | ArithmeticException outOfRange) {
      throw new ValueFailure(dev.consort.algebra.values.ValueFailure.DATE_RANGE.message());
    }
  }

  /** A last argument says that the shift is too short to fail, wherever it ends. */
  private static Object shifted(Operands call) {
    boolean byDays = call.result().equals(Type.DATE);
    Span span = byDays ? new Span(0, call.position(1), 0) : call.span(1);
    LocalDateTime end =
        call.moment(0)
            .plusMonths(span.months())
            .plusDays(span.days())
            .plus(span.microseconds(), ChronoUnit.MICROS);
    end = call.size() > 2 ? end : inRange(end);
    return byDays ? end.toLocalDate() : end;
  }

  private static LocalDateTime inRange(LocalDateTime moment) {
    ValueFailure.when(
        moment.getYear() < 1 || moment.getYear() > LAST_YEAR,
        dev.consort.algebra.values.ValueFailure.DATE_RANGE.message());
    return moment;
  }

  /** Subtracts field by field, and borrows days from the earlier moment's month. */
  private static Span age(LocalDateTime later, LocalDateTime earlier) {
    if (later.isBefore(earlier)) {
      return reverseAge(later, earlier);
    }
    long time = (later.toLocalTime().toNanoOfDay() - earlier.toLocalTime().toNanoOfDay()) / 1000;
    int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (time < 0 ? 1 : 0);
    int months = (int) YearMonth.from(earlier).until(YearMonth.from(later), ChronoUnit.MONTHS);
    for (; days < 0; months--) {
      days += earlier.toLocalDate().lengthOfMonth();
    }
    return new Span(months, days, Math.floorMod(time, Span.DAY));
  }

  private static Span reverseAge(LocalDateTime first, LocalDateTime second) {
    return age(second, first).negated();
  }

  private static long part(String unit, LocalDateTime moment) {
    return switch (unit) {
      case "hour" -> moment.getHour();
      case "minute" -> moment.getMinute();
      case "microsecond" -> moment.toLocalTime().toNanoOfDay() / 1000 % Span.MINUTE;
      case "epoch" -> ChronoUnit.MICROS.between(EPOCH, moment);
      case "week" -> moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "isoyear" -> moment.get(IsoFields.WEEK_BASED_YEAR);
      case "dow" -> moment.getDayOfWeek().getValue() % 7;
      case "isodow" -> moment.getDayOfWeek().getValue();
      case "doy" -> moment.getDayOfYear();
      case "decade" -> Math.floorDiv(moment.getYear(), 10);
      case "century" ->
          moment.getYear() > 0 ? (moment.getYear() + 99) / 100 : (moment.getYear() - 100) / 100;
      default -> throw new IllegalArgumentException("no unit " + unit);
    };
  }
}
