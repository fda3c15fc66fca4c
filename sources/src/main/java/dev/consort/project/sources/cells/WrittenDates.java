package dev.consort.project.sources.cells;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of a date that can mean only one day. */
final class WrittenDates {
  static final String HELP =
      "write it as 2026-01-31, or set the option `date_format` to a pattern such as \"dd/MM/yy\"";

  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th|\\.)?";
  private static final String NAME = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4})";

  private static final List<Pattern> FIXED_ORDERS =
      List.of(
          compile(YEAR + "([-/.])(?<month>\\d{1,2}|[a-z]{3,9})\\2(?<day>\\d{1,2})"),
          compile("(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)"),
          compile(WEEKDAY + DAY + "[-/ ]?" + NAME + ",?[-/ ]?" + YEAR),
          compile(WEEKDAY + NAME + "[-/ ]" + DAY + ",?[-/ ]" + YEAR));
  private static final Pattern YEAR_LAST = compile("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?" + YEAR);

  private WrittenDates() {}

  static @Nullable LocalDateTime parse(String text) {
    for (Pattern order : FIXED_ORDERS) {
      Matcher date = order.matcher(text);
      if (date.lookingAt()) {
        int month = month(date.group("month"));
        return month < 0 ? null : finish(text, date, month, Integer.parseInt(date.group("day")));
      }
    }
    Matcher date = YEAR_LAST.matcher(text);
    if (!date.lookingAt()) {
      return null;
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    if (first != second && Math.max(first, second) <= 12 && Math.min(first, second) > 0) {
      throw Misfit.needingOption(
          "is ambiguous: the day or the month could come first",
          "set the option `date_format` to \"dd/MM/yyyy\" or \"MM/dd/yyyy\""
              .replace("/", date.group(2)));
    }
    return finish(text, date, Math.min(first, second), Math.max(first, second));
  }

  private static @Nullable LocalDateTime finish(String text, Matcher date, int month, int day) {
    int year = Integer.parseInt(date.group("year"));
    return Times.on(LocalDate.of(year, month, day), text.substring(date.end()));
  }

  private static int month(String text) {
    if (Numerals.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return -1;
  }

  private static Pattern compile(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
  }
}
