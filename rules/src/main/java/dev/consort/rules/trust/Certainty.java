package dev.consort.rules.trust;

import java.util.Locale;

/**
 * The three versions of a relation in a cycle through a key. Each holds all the rows of the next.
 * Once every conflict is decided, the last two are the same.
 */
enum Certainty {
  /** What the rules would derive if no row lost. */
  CONCEIVABLE,
  /** What they derive from rows that are not known to lose. */
  POSSIBLE,
  /** What they derive from rows that are known not to. These are the relation's candidates. */
  CERTAIN;

  /** A row is certainly absent if it is not possible, and possibly absent if it is not certain. */
  Certainty negated() {
    return this == CERTAIN ? POSSIBLE : CERTAIN;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
