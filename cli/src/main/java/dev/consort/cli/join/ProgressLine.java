package dev.consort.cli.join;

import dev.consort.join.JoinProgress;
import java.util.Locale;
import java.util.function.Consumer;

/** Puts a join's progress into words, no more often than the line is redrawn. */
final class ProgressLine implements Consumer<JoinProgress> {
  private static final long NANOS_BETWEEN_UPDATES = 100_000_000;

  private final dev.consort.cli.terminal.Progress line;
  private long updated = System.nanoTime();

  ProgressLine(dev.consort.cli.terminal.Progress line) {
    this.line = line;
  }

  @Override
  public void accept(JoinProgress progress) {
    long now = System.nanoTime();
    if (now - updated >= NANOS_BETWEEN_UPDATES) {
      updated = now;
      line.now(describe(progress));
    }
  }

  static String describe(JoinProgress progress) {
    return String.format(
        Locale.ROOT,
        "%,d + %,d rows in, %,d out, %,.1f MB spilled",
        progress.leftRows(),
        progress.rightRows(),
        progress.results(),
        progress.spilledBytes() / 1e6);
  }
}
