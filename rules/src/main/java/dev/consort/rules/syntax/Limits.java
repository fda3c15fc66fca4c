package dev.consort.rules.syntax;

import dev.consort.algebra.Atom;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.util.Locale;

/** How large a program's parts may be. Each keeps time, memory or the stack in bounds. */
public final class Limits {
  /** Names, values and signs in one statement. */
  public static final int STATEMENT_TOKENS = 20_000;

  /** Columns of one source or relation. */
  public static final int COLUMNS = 1000;

  /** Heads and premises of one rule. */
  public static final int PREMISES = 200;

  /** Bodies that one rule stands for, with its alternatives multiplied out. */
  public static final int ALTERNATIVES = 100;

  /** Splits and ranges in one rule. Each that can fail doubles the rule's terms. */
  public static final int GENERATORS = 8;

  public static final String TOO_LONG_A_RANGE =
      String.format(Locale.ROOT, "has more than %,d values", Atom.Range.MOST_ROWS);

  /** Levels of one expression, with assigned variables written out. */
  public static final int DEPTH = 100;

  /** Operators and operands of one expression, with assigned variables written out. */
  public static final int EXPRESSION_SIZE = 2000;

  /** Problems reported at once. */
  public static final int PROBLEMS = 100;

  private Limits() {}

  /** Says that {@code what} has more than so many of {@code unit}. */
  public static Problem exceeded(String what, int limit, String unit, Place place) {
    return Problem.of(Problem.Category.LIMIT, what + " has more than " + limit + " " + unit)
        .at(place);
  }
}
