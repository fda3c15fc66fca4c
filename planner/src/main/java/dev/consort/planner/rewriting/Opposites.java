package dev.consort.planner.rewriting;

import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A move on two terms of opposite sign. It remembers each pair, as most outlive a step. */
final class Opposites implements Move {
  private static final int MOST_PARTNERS = 16;

  /** Gives sums that equal one term minus another. */
  interface Difference {
    List<Sum> difference(Shape plus, Shape minus);
  }

  private final Difference move;
  private final Map<List<Shape>, List<Sum>> known = new HashMap<>();

  Opposites(Difference move) {
    this.move = move;
  }

  @Override
  public List<Sum> apply(Sum sum, Shape shape) {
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
      for (Sum difference :
          known.computeIfAbsent(List.of(shape, other), pair -> move.difference(shape, other))) {
        results.add(sum.plus(shape, -shared).plus(other, shared).plus(difference, shared));
      }
    }
    return results;
  }
}
