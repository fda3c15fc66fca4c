package dev.consort.join;

/** Receives a join's results, on the thread that runs it. While it blocks, the join waits. */
public interface Results {
  /** Takes one pair. The rows are views that are valid only during the call. */
  void accept(JoinRow left, JoinRow right);

  /** Takes a row that matches nothing, if the join keeps those, once both inputs have begun. */
  default void unmatched(Side side, JoinRow row) {
    throw new UnsupportedOperationException("these results take only pairs");
  }

  /** Called between short stretches of work and before any wait: the time to flush output. */
  default void checkpoint(JoinProgress progress) {}
}
