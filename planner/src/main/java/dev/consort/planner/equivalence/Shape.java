package dev.consort.planner.equivalence;

import dev.consort.algebra.Term;
import org.jspecify.annotations.Nullable;

/**
 * A term up to the order of its atoms and the spelling of its conditions, without a coefficient.
 * Shapes from one {@link Shapes} are equal only if they are the same object.
 */
public final class Shape implements Comparable<Shape> {
  private final int number;
  private final Term term;
  private @Nullable Conditions conditions;

  Shape(int number, Term term) {
    this.number = number;
    this.term = term;
  }

  /** Its canonical spelling: scans, then splits, then absences. */
  public Term term() {
    return term;
  }

  public Conditions conditions() {
    if (conditions == null) {
      conditions = Conditions.of(term.conditions());
    }
    return conditions;
  }

  /** A text that is the same for this shape in every process. */
  public String key() {
    return Spellings.key(term);
  }

  /** In order of first appearance. */
  @Override
  public int compareTo(Shape other) {
    return Integer.compare(number, other.number);
  }

  @Override
  public String toString() {
    return term.toString();
  }
}
