package dev.consort.project.sources.cells;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps: by the user's pattern, in ISO form, or as people write them. */
final class Dates {
  private static final String ISO = "0000-00-00 00:00:00";
  private static final int DATE_LENGTH = "0000-00-00".length();

  private Dates() {}

  static LocalDate toDate(String text, @Nullable DateTimeFormatter format) {
    LocalDateTime moment = moment(text, "a date", format);
    if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new Misfit("has a time of day, which a date cannot", "declare the column as timestamp");
    }
    return moment.toLocalDate();
  }

  static LocalDateTime toTimestamp(String text, @Nullable DateTimeFormatter format) {
    LocalDateTime moment = moment(text, "a timestamp", format);
    if (!moment.truncatedTo(ChronoUnit.MICROS).equals(moment)) {
      throw new Misfit(
          "is finer than the microseconds that a timestamp holds",
          "round it in the file, or declare the column as text");
    }
    return moment;
  }

  private static LocalDateTime moment(
      String text, String expected, @Nullable DateTimeFormatter format) {
    LocalDateTime moment;
    try {
      moment = format == null ? null : DatePattern.parse(text, format);
      if (moment == null) {
        moment = iso(text);
      }
      if (moment == null && format == null) {
        moment = WrittenDates.parse(text);
      }
    } catch (DateTimeException impossible) {
      throw new Misfit("is not " + expected + ": there is no such day or time", "");
    }
    if (moment == null) {
      throw unreadable(text, "is not " + expected, format).unlessMissing(text);
    }
    if (moment.getYear() < 1 || moment.getYear() > 9999) {
      throw new Misfit("is not within the years 1 to 9999", "");
    }
    return moment;
  }

  private static Misfit unreadable(String text, String reason, @Nullable DateTimeFormatter format) {
    if (text.matches("\\d{5}([.,]\\d+)?")) {
      return new Misfit(
          reason + ": it looks like a spreadsheet's count of days",
          "give the column a date format in the spreadsheet, and save it again");
    }
    return format == null
        ? Misfit.needingOption(reason, WrittenDates.HELP)
        : new Misfit(reason + " as the option `date_format` spells it", "");
  }

  private static @Nullable LocalDateTime iso(String text) {
    int matched = 0;
    while (matched < Math.min(text.length(), ISO.length()) && fits(text.charAt(matched), matched)) {
      matched++;
    }
    if (matched < DATE_LENGTH) {
      return null;
    }
    var date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    if (matched == ISO.length() && matched == text.length()) {
      return date.atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19));
    }
    return Times.on(date, text.substring(DATE_LENGTH));
  }

  private static boolean fits(char character, int index) {
    return ISO.charAt(index) == '0'
        ? Numerals.isDigit(character)
        : character == ISO.charAt(index) || (index == DATE_LENGTH && character == 'T');
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
