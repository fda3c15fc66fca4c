package dev.consort.algebra.values;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Code;
import java.util.Map;

/**
 * Makes a problem of the words with which an expression failed. Words are all that a database can
 * raise, so they are given their code here, once, and no other place reads them.
 */
public final class RaisedFailures {
  public static final String SEVERAL_ROWS =
      "more than one row returned by a subquery used as an expression";
  public static final String TIME_FIELD_RANGE = "time field value out of range";

  /** Stands between a quoted text and a type's name. */
  private static final String NOT_VALID = "\" is not a valid ";

  private static final Map<String, Code> CODES =
      Map.of(
          ValueFailure.DIVISION_BY_ZERO.message(),
          Code.DIVISION_BY_ZERO,
          ValueFailure.DATE_RANGE.message(),
          Code.TIME_OUT_OF_RANGE,
          ValueFailure.INVALID_TEXT.message(),
          Code.INVALID_VALUE,
          ValueFailure.INVALID_JSON.message(),
          Code.INVALID_VALUE,
          ValueFailure.MALFORMED_ARRAY.message(),
          Code.INVALID_VALUE,
          TIME_FIELD_RANGE,
          Code.TIME_OUT_OF_RANGE,
          SEVERAL_ROWS,
          Code.SEVERAL_ROWS);

  private RaisedFailures() {}

  public static Problem problem(String words) {
    return Problem.of(Problem.Category.EVALUATION, words).coded(code(words));
  }

  /** What is quoted is the user's, and has no say in the code. */
  private static Code code(String words) {
    int quoteEnd = words.startsWith("\"") ? words.lastIndexOf(NOT_VALID) : -1;
    if (quoteEnd >= 0) {
      return switch (words.substring(quoteEnd + NOT_VALID.length())) {
        case "date", "time", "timestamp", "timestamptz", "interval" -> Code.INVALID_TIME;
        default -> Code.INVALID_VALUE;
      };
    }
    return CODES.getOrDefault(
        words, words.endsWith(" out of range") ? Code.NUMBER_OUT_OF_RANGE : Code.GENERAL);
  }
}
