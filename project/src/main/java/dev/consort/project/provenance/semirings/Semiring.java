package dev.consort.project.provenance.semirings;

import java.util.Optional;

/**
 * A commutative semiring. A row's value is the sum, over its derivations, of the product of their
 * premises' values. Values need a true {@code equals}.
 */
public interface Semiring<T> {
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
