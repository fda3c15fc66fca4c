package dev.consort.planner.rewriting;

import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds a view and takes away its definition, which is to add nothing, where part of what is taken
 * away cancels. So a view serves though it holds too much, or too little.
 *
 * <pre>
 * view     v(X) = a(X), X &lt; 5 + b(X)
 * before   a(X)
 * after    v(X) + a(X), X &gt;= 5 + a(X), X is null - b(X)
 * </pre>
 */
record Augment(Library library) implements Move {
  @Override
  public List<Sum> apply(Sum sum, Shape shape) {
    List<Sum> results = new ArrayList<>();
    for (Overlap overlap : library.overlaps(shape)) {
      if (!overlap.remainder().isEmpty()) {
        List<Term> equal = new ArrayList<>(overlap.remainder());
        equal.add(overlap.folded());
        results.add(sum.replacing(shape, library.shapes().sum(equal)));
      }
    }
    return results;
  }
}
