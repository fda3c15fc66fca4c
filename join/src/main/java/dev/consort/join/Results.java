package dev.consort.join;

/** Receives a join's results, on the thread that runs it. While it blocks, the join waits. */
public interface Results {
  /** Takes one pair. The rows are views that are valid only during the call. */
  void accept(JoinRow left, JoinRow right);

  /** Called between short stretches of work and before any wait: the time to flush output. */
  default void checkpoint(JoinProgress progress) {}
}
