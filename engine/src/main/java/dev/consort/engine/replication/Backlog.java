package dev.consort.engine.replication;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.replication.StreamMessage.Begin;
import dev.consort.engine.replication.StreamMessage.Commit;
import dev.consort.engine.replication.StreamMessage.RowChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages between the thread that receives them and the write that applies them. It is
 * bounded, so a large transaction passes through it piece by piece. What has been taken is kept,
 * within the same bound, so that a write which is undone can take it again.
 */
final class Backlog {
  private static final long MOST_BYTES = 16 << 20;
  private static final long OVERHEAD_BYTES = 200;
  private static final long WAIT_MILLIS = 100;

  private final Deque<StreamMessage> waiting = new ArrayDeque<>();
  private final Deque<StreamMessage> taken = new ArrayDeque<>();
  private long waitingBytes;
  private long takenBytes;
  private long commitBeingTaken;

  /** Every transaction with its commit here or later is whole, or still to come. */
  private long start;

  /** Every transaction with its commit before this has been received. */
  private long reached;

  private @Nullable RuntimeException failure;
  private volatile boolean isBeingTaken;

  Backlog(long start) {
    this.start = start;
    this.reached = start;
  }

  /** Returns false, after a short wait, if there is no room. */
  synchronized boolean offer(StreamMessage message) {
    if (isFull()) {
      notifyAll();
      pause(WAIT_MILLIS);
      if (isFull()) {
        return false;
      }
    }
    waiting.add(message);
    waitingBytes += bytes(message);
    if (message instanceof Begin begin) {
      reached = Math.max(reached, begin.commit());
    } else if (message instanceof Commit commit) {
      reached = Math.max(reached, commit.end());
      notifyAll();
    }
    return true;
  }

  /** Notes that the log holds nothing more for this stream before a place. */
  synchronized void reach(long place, boolean isAwaited) {
    reached = Math.max(reached, place);
    if (isAwaited) {
      notifyAll();
    }
  }

  synchronized void fail(RuntimeException cause) {
    failure = cause;
    notifyAll();
  }

  /** Goes back or on to the first transaction from a place, or says that it no longer can. */
  synchronized boolean seek(long place) {
    if (failure != null || place < start || place > reached) {
      return false;
    }
    while (!taken.isEmpty()) {
      waiting.addFirst(taken.removeLast());
    }
    boolean wasFull = isFull();
    waitingBytes += takenBytes;
    takenBytes = 0;
    while (!waiting.isEmpty()
        && !(waiting.getFirst() instanceof Begin begin && begin.commit() >= place)) {
      waitingBytes -= bytes(waiting.removeFirst());
    }
    start = place;
    if (wasFull) {
      notifyAll();
    }
    return true;
  }

  /** The next transaction, if it is whole or too large to wait for. It may wait so long for one. */
  synchronized @Nullable Begin peek(long millis) {
    if (millis > 0 && failure == null && ready() == null) {
      pause(millis);
    }
    requireAlive();
    return ready();
  }

  /** The next transaction with its commit before a place, or null once there can be none. */
  synchronized @Nullable Begin awaitBefore(long place) {
    while (ready() == null && reached < place) {
      awaitMore();
    }
    Begin next = ready();
    return next != null && next.commit() < place ? next : null;
  }

  /** All before this place has been taken. */
  synchronized long takenUpTo() {
    return waiting.peekFirst() instanceof Begin next ? next.commit() : reached;
  }

  /** All before this place has been confirmed. It is negative while any change has not. */
  synchronized long quietUpTo() {
    return waiting.isEmpty() && taken.isEmpty() ? reached : -1;
  }

  /** Takes the next transaction, and gives its opening and its changes. */
  void take(Consumer<StreamMessage> changes) {
    isBeingTaken = true;
    try {
      for (StreamMessage message = next(); !(message instanceof Commit); message = next()) {
        changes.accept(message);
      }
    } finally {
      isBeingTaken = false;
    }
  }

  boolean isBeingTaken() {
    return isBeingTaken;
  }

  private synchronized StreamMessage next() {
    while (waiting.isEmpty()) {
      notifyAll();
      awaitMore();
    }
    StreamMessage message = waiting.removeFirst();
    waitingBytes -= bytes(message);
    if (message instanceof Begin begin) {
      commitBeingTaken = begin.commit();
    }
    taken.add(message);
    takenBytes += bytes(message);
    if (takenBytes > MOST_BYTES) {
      taken.clear();
      takenBytes = 0;
      start = commitBeingTaken + 1;
    }
    return message;
  }

  private @Nullable Begin ready() {
    return waiting.peekFirst() instanceof Begin begin && (begin.commit() < reached || isFull())
        ? begin
        : null;
  }

  private boolean isFull() {
    return waitingBytes > MOST_BYTES;
  }

  private void awaitMore() {
    requireAlive();
    Cancellation.current().check();
    pause(WAIT_MILLIS);
  }

  private void requireAlive() {
    if (failure != null) {
      throw failure;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Each caller looks again, and some may give up.
  private synchronized void pause(long millis) {
    try {
      wait(millis);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw Problem.of(Problem.Category.BUSY, "interrupted while waiting for changes").exception();
    }
  }

  private static long bytes(StreamMessage message) {
    return OVERHEAD_BYTES + (message instanceof RowChange change ? change.bytes() : 0);
  }
}
