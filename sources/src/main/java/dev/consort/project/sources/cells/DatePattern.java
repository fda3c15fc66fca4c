package dev.consort.project.sources.cells;

import dev.consort.formats.Printable;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The option {@code date_format}: a {@link DateTimeFormatter} pattern, with English names. */
final class DatePattern {
  private DatePattern() {}

  static DateTimeFormatter compile(String pattern) {
    try {
      DateTimeFormatter format =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .parseLenient()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
      // A pattern that confuses months with minutes, or days with those of the year, loses a date.
      var sample = LocalDateTime.of(2026, 11, 23, 0, 0);
      if (!pattern.contains("%")
          && sample.equals(parse(format.format(sample.atZone(ZoneOffset.UTC)), format))) {
        return format;
      }
    } catch (IllegalArgumentException | DateTimeException invalid) {
      throw refuse(pattern);
    }
    throw refuse(pattern);
  }

  /** The moment that a text spells, or null. A time may follow a pattern that has none. */
  static @Nullable LocalDateTime parse(String text, DateTimeFormatter format) {
    var position = new ParsePosition(0);
    TemporalAccessor fields;
    try {
      fields = format.parse(text, position);
    } catch (DateTimeException mismatch) {
      return null;
    }
    var date = fields.query(TemporalQueries.localDate());
    if (date == null || date.getYear() < 1000) {
      return null;
    }
    String rest = text.substring(position.getIndex());
    LocalTime time = fields.query(TemporalQueries.localTime());
    if (time == null) {
      boolean partOfTime =
          fields.isSupported(ChronoField.HOUR_OF_AMPM)
              || fields.isSupported(ChronoField.MINUTE_OF_HOUR);
      return partOfTime ? null : Times.on(date, rest);
    }
    ZoneId zone = fields.query(TemporalQueries.zone());
    if (!rest.isEmpty()) {
      return null;
    }
    return zone == null ? date.atTime(time) : Times.inUtc(date.atTime(time), zone);
  }

  private static IllegalArgumentException refuse(String pattern) {
    return new IllegalArgumentException(
        "option `date_format` must be a pattern such as \"dd/MM/yyyy\" or \"MM/dd/yyyy HH:mm\", not "
            + Printable.excerpt(pattern));
  }
}
