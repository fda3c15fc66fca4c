package dev.consort.engine.scalars;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts engines' errors about values into words that are the same on all of them. */
public final class Failures {
  public static final String DIVISION_BY_ZERO = "division by zero";
  public static final String INT_RANGE = "integer out of range";
  public static final String DECIMAL_RANGE = "decimal out of range";
  public static final String FLOAT_RANGE = "float out of range";
  public static final String DATE_RANGE = "date or time out of range";
  public static final String TOO_LONG = "text too long";
  public static final String NEGATIVE_ROOT = "cannot take square root of a negative number";
  public static final String LOGARITHM_OF_ZERO = "cannot take logarithm of zero";
  public static final String NEGATIVE_LOGARITHM = "cannot take logarithm of a negative number";
  public static final String ZERO_POWER = "zero raised to a negative power is undefined";
  public static final String COMPLEX_POWER =
      "a negative number raised to a non-integer power yields a complex result";
  public static final String ANGLE_RANGE = "input is out of range";
  public static final String NEGATIVE_LENGTH = "negative substring length not allowed";
  public static final String FIELD_ZERO = "field position must not be zero";
  public static final String NO_CHARACTER = "no character has that code";
  public static final String DANGLING_ESCAPE =
      "a LIKE pattern must not end with its escape character";
  public static final String INVALID_PATTERN = "invalid regular expression";

  /** A function that would make a text of more characters fails with {@link #TOO_LONG}. */
  public static final int LONGEST_TEXT = 100_000_000;

  /** SQL has no way to raise an error, but casting this text to a number does. */
  private static final Pattern RAISED = Pattern.compile("(?s)consort\\[(.*?)\\]consort");

  /** What engines say, and what it means. The first that matches counts. */
  private static final List<Map.Entry<String, String>> MEANINGS =
      List.of(
          Map.entry("division by zero|modulo by zero", DIVISION_BY_ZERO),
          Map.entry("\\b(date|timestamp|interval)\\b.* out of range|date/time", DATE_RANGE),
          Map.entry(
              "(overflow|conversion error|out of range error).*(date|time|interval)", DATE_RANGE),
          Map.entry("to type int64", INT_RANGE),
          Map.entry("numeric field overflow|decimal|int128|hugeint", DECIMAL_RANGE),
          Map.entry("value out of range: |out of range for type double", FLOAT_RANGE),
          Map.entry("(bigint|integer) out of range|for type bigint|int64|overflow", INT_RANGE),
          Map.entry("regular expression|^invalid input error", INVALID_PATTERN));

  private static final List<String> VERBATIM =
      List.of(
          NEGATIVE_ROOT,
          LOGARITHM_OF_ZERO,
          NEGATIVE_LOGARITHM,
          ZERO_POWER,
          COMPLEX_POWER,
          ANGLE_RANGE,
          NEGATIVE_LENGTH,
          FIELD_ZERO);

  private Failures() {}

  /** A template for the text that raises {@code message} when it is cast to a number. */
  static String marked(String message) {
    return "'consort[' || " + message + " || ']consort'";
  }

  /** What to tell users, if an expression caused the exception. */
  public static Optional<String> explain(SQLException exception) {
    String message = String.valueOf(exception.getMessage());
    String first = message.lines().findFirst().orElse("").toLowerCase(Locale.ROOT);
    boolean aboutData =
        String.valueOf(exception.getSQLState()).startsWith("22")
            || first.matches("(conversion|out of range|invalid input|invalid type) error: .*");
    if (!aboutData) {
      return Optional.empty();
    }
    Matcher raised = RAISED.matcher(message);
    if (raised.find() && first.contains("consort[")) {
      return Optional.of(raised.group(1));
    }
    return VERBATIM.stream()
        .filter(first::contains)
        .findFirst()
        .or(
            () ->
                MEANINGS.stream()
                    .filter(meaning -> Pattern.compile(meaning.getKey()).matcher(first).find())
                    .map(Map.Entry::getValue)
                    .findFirst());
  }
}
