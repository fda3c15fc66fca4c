package dev.consort.planner.equivalence;

import dev.consort.algebra.Term;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A difference of unions of conjunctive queries, in which like terms have cancelled. */
public record Sum(SortedMap<Shape, Long> coefficients) {
  public Sum {
    coefficients = new TreeMap<>(coefficients);
    coefficients.values().removeIf(coefficient -> coefficient == 0);
    coefficients = Collections.unmodifiableSortedMap(coefficients);
  }

  public boolean isZero() {
    return coefficients.isEmpty();
  }

  public Set<Shape> shapes() {
    return coefficients.keySet();
  }

  public long coefficient(Shape shape) {
    return coefficients.getOrDefault(shape, 0L);
  }

  public List<Term> terms() {
    return shapes().stream().map(shape -> shape.term().times(coefficient(shape))).toList();
  }

  public Sum plus(Sum other, long factor) {
    SortedMap<Shape, Long> total = new TreeMap<>(coefficients);
    other.coefficients.forEach(
        (shape, count) -> total.merge(shape, Math.multiplyExact(count, factor), Math::addExact));
    return new Sum(total);
  }

  public Sum plus(Shape shape, long factor) {
    return plus(new Sum(new TreeMap<>(Map.of(shape, 1L))), factor);
  }

  /** With an equal sum in the place of one shape. */
  public Sum replacing(Shape shape, Sum equal) {
    return plus(shape, -coefficient(shape)).plus(equal, coefficient(shape));
  }
}
