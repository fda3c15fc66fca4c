package dev.consort.broker.values;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and durations to and from text, as XML Schema spells them, and as mail and RSS do. */
final class TimeTexts {
  private static final Pattern MOMENT =
      Pattern.compile(
          "(-?(?:[1-9]\\d{4,8}|\\d{4}))-(\\d\\d)-(\\d\\d)"
              + "(?:T(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d++))?)?(Z|[+-]\\d\\d:\\d\\d)?");
  private static final Pattern SPAN =
      Pattern.compile(
          "(-)?P(?=.)(?:(\\d++)Y)?(?:(\\d++)M)?(?:(\\d++)D)?"
              + "(?:T(?=.)(?:(\\d++)H)?(?:(\\d++)M)?(?:(\\d++)(?:\\.(\\d++))?S)?)?");

  private static final String MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  private static final String ZONE_NAME = "utc|ut|gmt|[ecmp][sd]t";
  private static final String WEEKDAY =
      "(?:(?:mon|tue|wed|thu|fri|sat|sun|(?:mon|tues|wednes|thurs|fri|satur|sun)day),?\\s++)?";
  private static final String DAY = "(?<day>\\d\\d?)";
  private static final String MONTH = "(?<month>" + MONTHS + ")";
  private static final String YEAR = "(?<year>\\d\\d(?:\\d\\d)?)";
  private static final String APART = "(?:\\s*+-\\s*+|\\s++)";
  private static final String TIME =
      "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d++))?)?"
          + ("(?:\\s*+(?:(?<name>" + ZONE_NAME + ")")
          + "|(?<sign>[+-])(?<hours>\\d\\d??):?(?<minutes>\\d\\d)?"
          + ("(?:\\s*+\\(\\s*+(?:" + ZONE_NAME + ")\\s*+\\))?))?");
  private static final List<Pattern> IETF_FORMS =
      List.of(
          Pattern.compile("(?i)" + WEEKDAY + DAY + APART + MONTH + APART + YEAR + "\\s++" + TIME),
          Pattern.compile(
              "(?i)" + WEEKDAY + MONTH + APART + DAY + "\\s++" + TIME + "\\s++" + YEAR));

  private static final int WIDEST_OFFSET_SECONDS = 14 * 3600;

  private TimeTexts() {}

  static Atomic.Moment moment(String text, boolean isDate) {
    try {
      if (isDate && isPlainDate(text)) {
        LocalDate day =
            LocalDate.of(
                Integer.parseInt(text, 0, 4, 10),
                Integer.parseInt(text, 5, 7, 10),
                Integer.parseInt(text, 8, 10, 10));
        return new Atomic.Moment(day.atStartOfDay(), null, true);
      }
      Matcher parts = MOMENT.matcher(text.trim());
      if (parts.matches() && (parts.group(4) == null) == isDate) {
        LocalDate day =
            LocalDate.of(whole(parts.group(1)), whole(parts.group(2)), whole(parts.group(3)));
        return new Atomic.Moment(
            at(day, parts.group(4), parts.group(5), parts.group(6), parts.group(7)),
            parts.group(8) == null ? null : narrow(ZoneOffset.of(parts.group(8))),
            isDate);
      }
    } catch (DateTimeException noSuchTime) {
      // It is reported as any other text is that spells none.
    }
    throw DynamicException.cannotCast(
        text, isDate ? "a date, such as 2026-12-31" : "a dateTime, such as 2026-12-31T09:30:00Z");
  }

  /** The usual form, which is read much faster without the pattern. */
  private static boolean isPlainDate(String text) {
    boolean isPlain = text.length() == "2026-12-31".length();
    for (int at = 0; isPlain && at < text.length(); at++) {
      char character = text.charAt(at);
      isPlain = (at == 4 || at == 7) ? character == '-' : (character >= '0' && character <= '9');
    }
    return isPlain;
  }

  static Atomic.Moment ietf(String text) {
    for (Pattern form : IETF_FORMS) {
      Matcher parts = form.matcher(text.trim());
      try {
        if (parts.matches()) {
          int year = whole(parts.group("year")) + (parts.group("year").length() == 2 ? 1900 : 0);
          int month = MONTHS.indexOf(parts.group("month").toLowerCase(Locale.ROOT)) / 4 + 1;
          LocalDate day = LocalDate.of(year, month, whole(parts.group("day")));
          return new Atomic.Moment(
              at(
                  day,
                  parts.group("hour"),
                  parts.group("minute"),
                  parts.group("second"),
                  parts.group("fraction")),
              narrow(ietfZone(parts)),
              false);
        }
      } catch (DateTimeException noSuchTime) {
        break;
      }
    }
    String target = "a date such as Thu, 31 Dec 2026 09:30:00 GMT";
    throw new DynamicException("FORG0010", DynamicException.cannotCast(text, target).reason());
  }

  static Atomic.TimeSpan span(String text, Builtin cast) {
    Matcher parts = SPAN.matcher(text.trim());
    if (!parts.matches()
        || (cast == Builtin.TO_DAY_TIME && (parts.group(2) != null || parts.group(3) != null))
        || (cast == Builtin.TO_YEAR_MONTH && (parts.group(4) != null || text.contains("T")))) {
      String example = cast == Builtin.TO_YEAR_MONTH ? "P1Y6M" : "P1DT2H30M";
      throw DynamicException.cannotCast(text, "an " + cast.spelling() + ", such as " + example);
    }
    try {
      int sign = parts.group(1) == null ? 1 : -1;
      int months =
          Math.addExact(Math.multiplyExact(whole(parts.group(2)), 12), whole(parts.group(3)));
      Duration time =
          Duration.ofDays(large(parts.group(4)))
              .plusHours(large(parts.group(5)))
              .plusMinutes(large(parts.group(6)))
              .plusSeconds(large(parts.group(7)))
              .plusNanos(nanos(parts.group(8)));
      return new Atomic.TimeSpan(cast, sign * months, time.multipliedBy(sign));
    } catch (ArithmeticException | NumberFormatException tooLong) {
      throw new DynamicException("FODT0002", "a duration is too long");
    }
  }

  static String format(Atomic.Moment moment) {
    LocalDateTime local = moment.local();
    String day = local.toLocalDate().toString();
    return (day.startsWith("+") ? day.substring(1) : day)
        + (moment.isDate() ? "" : "T" + DateTimeFormatter.ISO_LOCAL_TIME.format(local))
        + Objects.toString(moment.zone(), "");
  }

  static String format(Atomic.TimeSpan span) {
    long months = Math.abs((long) span.months());
    Duration time = span.time().abs();
    if (months == 0 && time.isZero()) {
      return span.cast() == Builtin.TO_YEAR_MONTH ? "P0M" : "PT0S";
    }
    Duration inDay = time.minusDays(time.toDays());
    return (span.months() < 0 || span.time().isNegative() ? "-P" : "P")
        + part(months / 12, "Y")
        + part(months % 12, "M")
        + part(time.toDays(), "D")
        + (inDay.isZero() ? "" : inDay.toString().substring(1));
  }

  private static String part(long count, String unit) {
    return count == 0 ? "" : count + unit;
  }

  private static LocalDateTime at(
      LocalDate day,
      @Nullable String hour,
      @Nullable String minute,
      @Nullable String second,
      @Nullable String fraction) {
    LocalDateTime time =
        day.atTime(
            whole(hour) == 24 ? 0 : whole(hour), whole(minute), whole(second), nanos(fraction));
    if (whole(hour) == 24 && !time.equals(day.atStartOfDay())) {
      throw new DateTimeException("only midnight has the hour 24");
    }
    return time.plusDays(whole(hour) / 24);
  }

  private static ZoneOffset ietfZone(Matcher parts) {
    if (parts.group("sign") != null) {
      int sign = parts.group("sign").equals("-") ? -1 : 1;
      return ZoneOffset.ofHoursMinutes(
          sign * whole(parts.group("hours")), sign * whole(parts.group("minutes")));
    }
    String name = Objects.toString(parts.group("name"), "ut").toLowerCase(Locale.ROOT);
    int westOfNewYork = "ecmp".indexOf(name.charAt(0));
    return ZoneOffset.ofHours(
        westOfNewYork < 0 ? 0 : (name.charAt(1) == 'd' ? -4 : -5) - westOfNewYork);
  }

  private static ZoneOffset narrow(ZoneOffset zone) {
    if (Math.abs(zone.getTotalSeconds()) > WIDEST_OFFSET_SECONDS) {
      throw new DateTimeException("no zone is so far from UTC");
    }
    return zone;
  }

  private static int whole(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static long large(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  private static int nanos(@Nullable String fraction) {
    return fraction == null ? 0 : whole((fraction + "00000000").substring(0, 9));
  }
}
