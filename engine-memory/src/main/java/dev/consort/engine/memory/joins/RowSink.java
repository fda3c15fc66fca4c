package dev.consort.engine.memory.joins;

/** Takes a query's rows, a vector at a time. It keeps none of the arrays. */
@FunctionalInterface
public interface RowSink {
  /** Less work is done sooner than threads can share it. */
  double BULK = 100_000;

  void accept(long[][] columns, long[] tallies, int count);

  /** A sink for one of several threads that feed this one. */
  default Share share() {
    return (columns, tallies, count) -> {
      synchronized (this) {
        accept(columns, tallies, count);
      }
    };
  }

  /** From how many rows of work on several threads should feed it, in no fixed order. */
  default double worthSharingFrom() {
    return Double.POSITIVE_INFINITY;
  }

  /** One thread's way into a sink. */
  interface Share extends RowSink {
    /** Passes on what it has held back. */
    default void finish() {}
  }
}
