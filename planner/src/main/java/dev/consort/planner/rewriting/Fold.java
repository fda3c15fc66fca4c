package dev.consort.planner.rewriting;

import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.List;

/**
 * Reads a view in the place of the atoms that define it.
 *
 * <pre>
 * view     v(X, Z) = a(X, Y), b(Y, Z)
 * before   a(X, Y), b(Y, Z), c(Z), X &lt; 5
 * after    v(X, Z), c(Z), X &lt; 5
 * </pre>
 */
record Fold(Library library) implements Move {
  @Override
  public List<Sum> apply(Sum sum, Shape shape) {
    return library.overlaps(shape).stream()
        .filter(overlap -> overlap.remainder().isEmpty())
        .map(overlap -> sum.replacing(shape, library.shapes().sum(List.of(overlap.folded()))))
        .toList();
  }
}
