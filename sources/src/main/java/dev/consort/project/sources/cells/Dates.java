package dev.consort.project.sources.cells;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.TimeDomain;
import dev.consort.algebra.values.Zones;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps: by the user's pattern, in ISO form, or as people write them. */
final class Dates {
  private static final String ISO = "0000-00-00 00:00:00";
  private static final int DATE_LENGTH = "0000-00-00".length();

  /** The end of a time that has an offset, and so has been moved to UTC. */
  private static final Pattern OFFSET =
      Pattern.compile("(?i):\\d\\d[^-+:]{0,20}(z|utc|gmt|[-+]\\d\\d(:?\\d\\d)?)$");

  private static final Pattern END_OF_DAY = Pattern.compile(TimeDomain.END_SYNTAX);

  private Dates() {}

  static LocalDate toDate(String text, @Nullable DateTimeFormatter format) {
    LocalDateTime moment = moment(text, "a date", format);
    if (!DateDomain.start(moment.toLocalDate()).equals(moment)) {
      throw new Misfit("has a time of day, which a date cannot", "declare the column as timestamp");
    }
    return moment.toLocalDate();
  }

  static LocalDateTime toTimestamp(String text, @Nullable DateTimeFormatter format) {
    LocalDateTime moment = moment(text, "a timestamp", format);
    if (Infinite.of(moment) == null && !moment.truncatedTo(ChronoUnit.MICROS).equals(moment)) {
      throw new Misfit(
          "is finer than the microseconds that a timestamp holds",
          "round it in the file, or declare the column as text");
    }
    return moment;
  }

  /** A time that names no offset is one of the type's zone. */
  static OffsetDateTime toInstant(String text, @Nullable DateTimeFormatter format, Type type) {
    InstantDomain instants = InstantDomain.of(type);
    if (format == null
        && Domain.orNull(() -> instants.parse(text)) instanceof OffsetDateTime exact) {
      return exact;
    }
    LocalDateTime moment = toTimestamp(text, format);
    return Infinite.of(moment) != null
            || OFFSET.matcher(text).find()
            || (format != null && namesZone(text, format))
        ? instants.fromUtc(moment)
        : instants.at(Zones.instant(moment, instants.zone()));
  }

  private static boolean namesZone(String text, DateTimeFormatter format) {
    TemporalAccessor fields = format.parseUnresolved(text, new ParsePosition(0));
    return fields != null && fields.query(TemporalQueries.zone()) != null;
  }

  static LocalTime toTime(String text) {
    if (END_OF_DAY.matcher(text).matches()) {
      return TimeDomain.END_OF_DAY;
    }
    LocalDateTime moment;
    try {
      moment = OFFSET.matcher(text).find() ? null : Times.on(LocalDate.EPOCH, "T" + text);
    } catch (DateTimeException impossible) {
      moment = null;
    }
    if (moment == null || moment.toLocalTime().toNanoOfDay() % 1000 != 0) {
      throw new Misfit("is not a time of day", "write it as 14:30, 14:30:15.25 or 2:30 PM")
          .unlessMissing(text);
    }
    return moment.toLocalTime();
  }

  private static LocalDateTime moment(
      String text, String expected, @Nullable DateTimeFormatter format) {
    Infinite end = Infinite.named(text.equalsIgnoreCase("+infinity") ? "infinity" : text);
    if (end != null) {
      return end.timestamp();
    }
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

  /** Of characters that are known to be digits. */
  private static int number(String text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      number = number * 10 + (text.charAt(i) - '0');
    }
    return number;
  }
}
