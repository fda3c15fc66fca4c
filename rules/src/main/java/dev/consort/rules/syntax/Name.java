package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;

/** A name as it was written. */
public record Name(String text, Place place) {
  public static boolean isIdentifier(String text) {
    return text.matches("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*") && !text.equals("_");
  }

  /** What it is compared by, unless it is a variable's. */
  public String key() {
    return Relation.nodeOf(text);
  }

  @Override
  public String toString() {
    return text;
  }
}
