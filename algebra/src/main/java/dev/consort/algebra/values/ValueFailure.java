package dev.consort.algebra.values;

import dev.consort.algebra.errors.ConsortException;

/** Why an expression fails on a value, in the words that every engine uses. */
public enum ValueFailure {
  DIVISION_BY_ZERO("division by zero"),
  INT_RANGE("integer out of range"),
  SMALLINT_RANGE("smallint out of range"),
  DECIMAL_RANGE("decimal out of range"),
  FLOAT_RANGE("float out of range"),
  DATE_RANGE("date or time out of range"),
  INFINITE_DIFFERENCE("cannot subtract an infinite date or timestamp"),
  INFINITE_PART(
      "cannot extract a number from an infinite date or timestamp: test it with isfinite, or use date_part, which gives Infinity"),
  TOO_LONG("text too long"),
  NEGATIVE_ROOT("cannot take square root of a negative number"),
  LOGARITHM_OF_ZERO("cannot take logarithm of zero"),
  NEGATIVE_LOGARITHM("cannot take logarithm of a negative number"),
  ZERO_POWER("zero raised to a negative power is undefined"),
  COMPLEX_POWER("a negative number raised to a non-integer power yields a complex result"),
  ANGLE_RANGE("input is out of range"),
  NEGATIVE_LENGTH("negative substring length not allowed"),
  FIELD_ZERO("field position must not be zero"),
  NO_CHARACTER("no character has that code"),
  DANGLING_ESCAPE("a LIKE pattern must not end with its escape character"),
  INVALID_PATTERN("invalid regular expression"),
  INVALID_TEXT("a text is not a valid value of its type"),
  UNKNOWN_ZONE("time zone not recognized"),
  INVALID_JSON("invalid input syntax for type json"),
  JSON_PATH("an element of a path is null, or is no position in its array"),
  MALFORMED_ARRAY("malformed array literal");

  /** A function that would make a text of more characters fails with {@link #TOO_LONG}. */
  public static final int LONGEST_TEXT = 100_000_000;

  private final String message;

  ValueFailure(String message) {
    this.message = message;
  }

  /** A failure in other words. It has no stack trace, since an attempt may catch one per row. */
  public static ConsortException saying(String message) {
    return ConsortException.withoutTrace(RaisedFailures.problem(message));
  }

  public String message() {
    return message;
  }

  public ConsortException exception() {
    return saying(message);
  }

  public void when(boolean fails) {
    if (fails) {
      throw exception();
    }
  }
}
