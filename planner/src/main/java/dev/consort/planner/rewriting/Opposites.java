package dev.consort.planner.rewriting;

import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Pairs a term with those of the opposite sign, for the moves that work on two at once. */
final class Opposites {
  private static final int MOST_PARTNERS = 16;

  private Opposites() {}

  /**
   * The sums in which the term and one partner have been replaced.
   *
   * @param differences gives sums that equal the term minus a partner
   */
  static List<Sum> combine(
      Sum sum, Shape shape, java.util.function.Function<Shape, List<Sum>> differences) {
    long own = sum.coefficient(shape);
    List<Sum> results = new ArrayList<>();
    List<Shape> partners =
        sum.shapes().stream()
            .filter(other -> Long.signum(sum.coefficient(other)) != Long.signum(own))
            .filter(other -> !Collections.disjoint(other.term().atoms(), shape.term().atoms()))
            .limit(MOST_PARTNERS)
            .toList();
    for (Shape other : partners) {
      long shared = Long.signum(own) * Math.min(Math.abs(own), Math.abs(sum.coefficient(other)));
      for (Sum difference : differences.apply(other)) {
        results.add(sum.plus(shape, -shared).plus(other, shared).plus(difference, shared));
      }
    }
    return results;
  }
}
