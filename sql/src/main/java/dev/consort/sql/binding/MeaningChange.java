package dev.consort.sql.binding;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;

/** What a view can say that database format 1 gave another type, with the way to keep that one. */
public enum MeaningChange {
  SUM(
      "this sum of integers is now an int, so `/` after it drops the remainder",
      "`::bigint` after the sum's argument"),
  INTEGER(
      "this now has the range of PostgreSQL's integer or smallint, and fails outside it",
      "`::bigint` after an operand, or in place of the cast"),
  NUMERIC("this cast of a text now keeps each value's own places", "`::numeric(38,16)`"),
  TO_TIMESTAMP("`to_timestamp` now gives a timestamptz", "`to_timestamp(…)::timestamp`");

  private final String message;
  private final String keeping;

  MeaningChange(String message, String keeping) {
    this.message = message;
    this.keeping = keeping;
  }

  public Problem in(String view, Place place) {
    return Problem.of(Problem.Category.TYPE, "`" + view + "` changes its meaning: " + message)
        .at(place)
        .withHelp("to keep what it meant, write " + keeping);
  }
}
