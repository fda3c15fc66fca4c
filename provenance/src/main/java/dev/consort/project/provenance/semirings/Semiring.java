package dev.consort.project.provenance.semirings;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A commutative semiring. A row's value is the sum, over its derivations, of the product of their
 * premises' values. Values need a true {@code equals}.
 */
public interface Semiring<T> {
  /** Those that are built in, by the names that users give them. */
  static Map<String, Semiring<?>> byName() {
    Map<String, Semiring<?>> known = new LinkedHashMap<>();
    Arrays.stream(Model.values()).forEach(model -> known.put(model.toString(), model));
    Arrays.stream(Measure.values()).forEach(measure -> known.put(measure.toString(), measure));
    return known;
  }

  /** The value of no derivation. */
  T zero();

  /** The value of a derivation that needs nothing. */
  T one();

  /** Either of two derivations. */
  T plus(T left, T right);

  /** Both of two premises. */
  T times(T left, T right);

  /**
   * The value of every row that has infinitely many derivations, if there is one such value.
   * Otherwise the rows of a cycle are evaluated again and again, and must come to rest.
   */
  default Optional<T> endless() {
    return Optional.empty();
  }
}
