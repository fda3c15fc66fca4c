package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The dates, timestamps and instants that lie before and after all others. As in PostgreSQL's JDBC
 * driver, they are the {@code MIN} and {@code MAX} of their Java classes.
 */
public enum Infinite {
  PAST("-infinity", LocalDate.MIN, LocalDateTime.MIN, OffsetDateTime.MIN),
  FUTURE("infinity", LocalDate.MAX, LocalDateTime.MAX, OffsetDateTime.MAX);

  /** Matches their texts. */
  public static final String SYNTAX = "-?infinity";

  private final String text;
  private final LocalDate date;
  private final LocalDateTime timestamp;
  private final OffsetDateTime instant;

  Infinite(String text, LocalDate date, LocalDateTime timestamp, OffsetDateTime instant) {
    this.text = text;
    this.date = date;
    this.timestamp = timestamp;
    this.instant = instant;
  }

  /** The one that a value is, or null for any other value. */
  public static @Nullable Infinite of(@Nullable Object value) {
    return FUTURE.is(value) ? FUTURE : PAST.is(value) ? PAST : null;
  }

  /** The one that a text names, in any case and between blanks, or null. */
  public static @Nullable Infinite named(String text) {
    if (text.indexOf('f') < 0 && text.indexOf('F') < 0) {
      return null;
    }
    String word = WrittenForm.trimmed(text);
    return word.equals(FUTURE.text) ? FUTURE : word.equals(PAST.text) ? PAST : null;
  }

  public String text() {
    return text;
  }

  /** Its value of a type, which is a date, a timestamp or a {@code timestamptz}. */
  public Object as(Type type) {
    return type.equals(Type.DATE) ? date : type.equals(Type.TIMESTAMP) ? timestamp : instant;
  }

  public LocalDate date() {
    return date;
  }

  public LocalDateTime timestamp() {
    return timestamp;
  }

  public OffsetDateTime instant() {
    return instant;
  }

  public double asFloat() {
    return this == FUTURE ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
  }

  public int sign() {
    return this == FUTURE ? 1 : -1;
  }

  private boolean is(@Nullable Object value) {
    return date.equals(value) || timestamp.equals(value) || instant.equals(value);
  }
}
