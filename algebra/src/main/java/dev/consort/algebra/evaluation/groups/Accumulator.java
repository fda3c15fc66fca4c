package dev.consort.algebra.evaluation.groups;

import org.jspecify.annotations.Nullable;

/** The state of one aggregate over the rows that it has been given. */
interface Accumulator {
  /** Adds so many copies of a row, which it does not keep. Only totals take a negative number. */
  void add(@Nullable Object[] row, long weight);

  @Nullable Object result();

  /** One whose state is small, so that a window's frame can be put together from parts. */
  interface Combinable extends Accumulator {
    /** Adds the rows of another accumulator of the same call. */
    void absorb(Combinable other);
  }
}
