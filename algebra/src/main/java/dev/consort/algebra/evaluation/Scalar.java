package dev.consort.algebra.evaluation;

import org.jspecify.annotations.Nullable;

/** A compiled expression over rows of some representation. Several threads may call it at once. */
@FunctionalInterface
public interface Scalar<R> {
  /**
   * The value for one row, in the Java class of the expression's type.
   *
   * @throws dev.consort.algebra.errors.ConsortException if the expression fails on that row
   */
  @Nullable Object of(R row);
}
