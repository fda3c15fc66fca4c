package dev.consort.algebra;

import dev.consort.algebra.errors.Place;

/**
 * Where a term was written. It never affects what the term means.
 *
 * @param rule the rule's label, or the empty text for a rule without one and for a view
 * @param peer who wrote it, or the empty text for this project
 */
public record Origin(String rule, String peer, Place place) {
  public static final Origin NONE = new Origin("", "", Place.NOWHERE);
}
