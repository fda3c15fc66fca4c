package dev.consort.join;

import java.util.function.BooleanSupplier;

/** Breaks long work into short stretches, by rows read and results found. */
final class Pacer {
  private static final int STEPS_BETWEEN_LOOKS = 512;
  private static final int STEPS_BETWEEN_CHECKPOINTS = 1 << 15;

  private final Matcher matcher;
  private final BooleanSupplier inputIsReady;
  private final Runnable checkpoint;
  private long rows;
  private long nextLook = STEPS_BETWEEN_LOOKS;
  private long nextCheckpoint = STEPS_BETWEEN_CHECKPOINTS;

  Pacer(Matcher matcher, BooleanSupplier inputIsReady, Runnable checkpoint) {
    this.matcher = matcher;
    this.inputIsReady = inputIsReady;
    this.checkpoint = checkpoint;
  }

  /** Counts one row of work, and says whether to go on rather than return to the input. */
  boolean step() {
    long steps = ++rows + matcher.count();
    if (steps < nextLook) {
      return true;
    }
    nextLook = steps + STEPS_BETWEEN_LOOKS;
    if (steps >= nextCheckpoint) {
      nextCheckpoint = steps + STEPS_BETWEEN_CHECKPOINTS;
      checkpoint.run();
    }
    return !inputIsReady.getAsBoolean();
  }
}
