package dev.consort.wire.types;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.TimeDomain;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Binary dates and times count from the year 2000, and their extremes are the infinities. */
final class TimeForms {
  private static final LocalDate EPOCH = LocalDate.of(2000, 1, 1);
  private static final String LAST = "infinity";
  private static final String FIRST = "-infinity";
  private static final Pattern MOMENT =
      Pattern.compile("(\\d+)-(\\d+)-(\\d+)(?: ([\\d:.]+)([-+][\\d:]+)?)?( BC)?");

  private TimeForms() {}

  static int days(String text) {
    return switch (text) {
      case LAST -> Integer.MAX_VALUE;
      case FIRST -> Integer.MIN_VALUE;
      default -> days(parts(text));
    };
  }

  static long microseconds(String text) {
    if (text.equals(LAST) || text.equals(FIRST)) {
      return text.equals(LAST) ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    Matcher parts = parts(text);
    long zone = parts.group(5) == null ? 0 : ZoneOffset.of(parts.group(5)).getTotalSeconds();
    return days(parts) * Interval.DAY + sinceMidnight(parts.group(4)) - zone * Interval.SECOND;
  }

  static long sinceMidnight(String clock) {
    return TimeDomain.microseconds(TimeDomain.INSTANCE.parse(clock));
  }

  static String date(int days) {
    return switch (days) {
      case Integer.MAX_VALUE -> LAST;
      case Integer.MIN_VALUE -> FIRST;
      default -> Domain.of(Type.DATE).print(EPOCH.plusDays(days));
    };
  }

  static String time(long microseconds) {
    return microseconds == Interval.DAY
        ? "24:00:00"
        : java.time.format.DateTimeFormatter.ISO_LOCAL_TIME.format(
            LocalTime.ofNanoOfDay(Math.multiplyExact(microseconds, 1000)));
  }

  static String timestamp(long microseconds, String zone) {
    if (microseconds == Long.MAX_VALUE || microseconds == Long.MIN_VALUE) {
      return microseconds > 0 ? LAST : FIRST;
    }
    String text =
        Domain.of(Type.TIMESTAMP).print(EPOCH.atStartOfDay().plus(microseconds, ChronoUnit.MICROS));
    return text.endsWith(" BC") ? text.replace(" BC", zone + " BC") : text + zone;
  }

  private static Matcher parts(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("PostgreSQL prints no time as " + text);
    }
    return parts;
  }

  private static int days(Matcher parts) {
    int year = Integer.parseInt(parts.group(1));
    LocalDate day =
        LocalDate.of(
            parts.group(6) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
    return (int) ChronoUnit.DAYS.between(EPOCH, day);
  }
}
