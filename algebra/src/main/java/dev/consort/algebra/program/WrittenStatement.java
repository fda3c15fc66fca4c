package dev.consort.algebra.program;

import dev.consort.algebra.errors.Place;

/**
 * A statement as it stands in its file, for showing to people.
 *
 * @param node of the relation that it is about, or the empty text if it is about none
 */
public record WrittenStatement(String node, Kind kind, Place place, String text) {
  /** What it does for its relation. A view's one statement is its declaration. */
  public enum Kind {
    DECLARATION,
    RULE,
    POLICY,
    DECISION,
    FACT
  }
}
