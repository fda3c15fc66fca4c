package dev.consort.engine.scalars;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Values as the texts that PostgreSQL and DuckDB read back. */
public final class ValueText {
  private static final int LAST_PLAIN_YEAR = 9999;

  private ValueText() {}

  public static String of(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Double number) {
      return Double.toString(number + 0.0);
    } else if (value instanceof LocalDateTime moment) {
      return date(moment.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    }
    return value instanceof LocalDate day ? date(day) : value.toString();
  }

  /** A constant shift can leave the years 1 to 9999, where Java gives a year a sign. */
  private static String date(LocalDate day) {
    int year = day.getYear();
    if (year >= 1 && year <= LAST_PLAIN_YEAR) {
      return day.toString();
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s",
        year < 1 ? 1 - year : year,
        day.getMonthValue(),
        day.getDayOfMonth(),
        year < 1 ? " (BC)" : "");
  }
}
