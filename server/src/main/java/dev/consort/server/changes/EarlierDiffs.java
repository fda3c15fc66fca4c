package dev.consort.server.changes;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.ProjectHistory;
import dev.consort.project.VersionComparison;
import dev.consort.server.http.EventId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;

/** One subscriber's way through the versions that the server no longer holds, from the history. */
final class EarlierDiffs {
  private static final int FIRST_BATCH = 16;
  private static final int LARGEST_BATCH = 1024;
  private static final long MOST_BYTES = 4 << 20;

  private static final Set<Problem.Category> PASSING =
      Set.of(Problem.Category.DATABASE, Problem.Category.BUSY);

  private final ProjectHistory history;
  private final Object turn;
  private final Deque<Diff> batch = new ArrayDeque<>();
  private int size = FIRST_BATCH;
  private long bytes;
  private boolean isCutOff;

  /**
   * Subscribers take turns by a monitor, so that those who come back together derive one past at a
   * time.
   */
  EarlierDiffs(ProjectHistory history, Object turn) {
    this.history = history;
    this.turn = turn;
  }

  boolean continueFrom(EventId position) {
    synchronized (turn) {
      return !isCutOff && history.continuesFrom(position.number(), position.mark());
    }
  }

  /** The earliest version from which a subscriber can go on. */
  long earliestPosition() {
    if (isCutOff) {
      return Long.MAX_VALUE;
    }
    long oldest = history.extent().oldest();
    return oldest == 1 ? 0 : oldest;
  }

  /** The version after a position, if the history has it and it is no later than {@code latest}. */
  Optional<Diff> after(EventId position, long latest) {
    if (batch.isEmpty() || !batch.getFirst().previous().equals(position)) {
      batch.clear();
      if (position.number() < latest && continueFrom(position)) {
        derive(position.number(), Math.min(latest, position.number() + size));
      }
    }
    return Optional.ofNullable(batch.pollFirst());
  }

  /** The history is read backwards, so a batch that grows too large loses what was read first. */
  private void derive(long after, long upTo) {
    bytes = 0;
    try {
      synchronized (turn) {
        history.eachChange(after, upTo, this::add);
      }
    } catch (ConsortException failure) {
      batch.clear();
      if (PASSING.contains(failure.problems().get(0).category())) {
        throw failure;
      }
      // A version has expired meanwhile, or can no longer be derived.
      isCutOff = true;
    }
    size = Math.max(1, Math.min(LARGEST_BATCH, 2 * batch.size()));
  }

  private void add(VersionComparison step) {
    batch.addFirst(Diff.read(step));
    bytes += batch.getFirst().bytes();
    while (bytes > MOST_BYTES && batch.size() > 1) {
      bytes -= batch.removeLast().bytes();
    }
  }
}
