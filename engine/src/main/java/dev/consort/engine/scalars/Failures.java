package dev.consort.engine.scalars;

import dev.consort.algebra.values.ValueFailure;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts engines' errors about values into words that are the same on all of them. */
public final class Failures {
  /** SQL has no way to raise an error, but casting this text to a number does. */
  private static final Pattern RAISED = Pattern.compile("(?s)consort\\[(.*?)\\]consort");

  /** What engines say, and what it means. The first that matches counts. */
  private static final List<Map.Entry<String, ValueFailure>> MEANINGS =
      List.of(
          Map.entry("^error: (time zone .* not recognized)", ValueFailure.UNKNOWN_ZONE),
          Map.entry("^error: unsupported unicode escape", ValueFailure.INVALID_JSON),
          Map.entry("^error: path element at position", ValueFailure.JSON_PATH),
          Map.entry(
              "^error: invalid (hexadecimal|input syntax for type (bytea|interval))",
              ValueFailure.INVALID_TEXT),
          Map.entry("division by zero|modulo by zero", ValueFailure.DIVISION_BY_ZERO),
          Map.entry(
              "\\b(date|timestamp|interval)\\b.* out of range|date/time", ValueFailure.DATE_RANGE),
          Map.entry(
              "(overflow|conversion error|out of range error).*(date|time|interval)",
              ValueFailure.DATE_RANGE),
          Map.entry("smallint out of range|destination type int16", ValueFailure.SMALLINT_RANGE),
          Map.entry("to type int64", ValueFailure.INT_RANGE),
          Map.entry(
              "numeric field overflow|overflows numeric|decimal|int128|hugeint",
              ValueFailure.DECIMAL_RANGE),
          Map.entry(
              "value out of range: |out of range for type (double|real)", ValueFailure.FLOAT_RANGE),
          Map.entry(
              "(bigint|integer) out of range|for type bigint|int64|overflow",
              ValueFailure.INT_RANGE),
          Map.entry("regular expression|^invalid input error", ValueFailure.INVALID_PATTERN));

  private static final List<ValueFailure> VERBATIM =
      List.of(
          ValueFailure.NEGATIVE_ROOT,
          ValueFailure.LOGARITHM_OF_ZERO,
          ValueFailure.NEGATIVE_LOGARITHM,
          ValueFailure.ZERO_POWER,
          ValueFailure.COMPLEX_POWER,
          ValueFailure.ANGLE_RANGE,
          ValueFailure.NEGATIVE_LENGTH,
          ValueFailure.FIELD_ZERO,
          ValueFailure.INVALID_JSON,
          ValueFailure.MALFORMED_ARRAY);

  private Failures() {}

  /** A template for the text that raises {@code message} when it is cast to a number. */
  static String marked(String message) {
    return "'consort[' || " + message + " || ']consort'";
  }

  /** A message that {@link #explain} finds again in an engine's own. */
  static String markedText(String message) {
    return "consort[" + message + "]consort";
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
        .filter(failure -> first.contains(failure.message()))
        .findFirst()
        .or(
            () ->
                MEANINGS.stream()
                    .filter(meaning -> Pattern.compile(meaning.getKey()).matcher(first).find())
                    .map(Map.Entry::getValue)
                    .findFirst())
        .map(ValueFailure::message);
  }
}
