package dev.consort.engine.replication;

import dev.consort.engine.replication.StreamMessage.Begin;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The transactions that a slot sends. Changes are given only for those that some snapshot has seen,
 * so every later snapshot sees all that a copy holds.
 */
public final class SlotStream implements AutoCloseable {
  private final Backlog backlog;
  private final SlotReceiver receiver;

  private SlotStream(Backlog backlog, SlotReceiver receiver) {
    this.backlog = backlog;
    this.receiver = receiver;
  }

  /** Empty if another process keeps the slot for longer than one that is leaving would. */
  public static Optional<SlotStream> open(
      ReplicationSlot slot, String publication, StreamPosition from) {
    var backlog = new Backlog(from.next());
    return SlotReceiver.start(slot, publication, from.next(), backlog)
        .map(receiver -> new SlotStream(backlog, receiver));
  }

  /** Gets ready to go on from a position. If it cannot, a new stream must be opened. */
  public boolean seek(StreamPosition position) {
    return backlog.seek(position.next());
  }

  /**
   * Gives every change that a copy lacks of what a snapshot sees, and no other.
   *
   * @param end from a {@link ReplicationSlot#mark} that was made after the snapshot
   */
  public StreamPosition readAll(
      StreamPosition from, SeenTransactions seen, long end, Consumer<StreamMessage> changes) {
    Predicate<Begin> isHeld = from.holding();
    long firstUnseen = end;
    for (Begin next = backlog.awaitBefore(end); next != null; next = backlog.awaitBefore(end)) {
      boolean isSeen = seen.contains(next.id());
      backlog.take(isSeen && !isHeld.test(next) ? changes : passed -> {});
      if (!isSeen) {
        firstUnseen = Math.min(firstUnseen, next.commit());
      }
    }
    return from.with(seen, end).movedTo(firstUnseen);
  }

  /** Gives the changes that have arrived, up to the first transaction that a snapshot lacks. */
  public StreamPosition readArrived(
      StreamPosition from, SeenTransactions seen, Consumer<StreamMessage> changes) {
    Predicate<Begin> isHeld = from.holding();
    for (Begin next = backlog.peek(0);
        next != null && seen.contains(next.id());
        next = backlog.peek(0)) {
      backlog.take(isHeld.test(next) ? passed -> {} : changes);
    }
    return from.movedTo(backlog.takenUpTo());
  }

  /** Pauses both this thread and the one that receives, so that messages are read in one go. */
  public void rest(long nanos) {
    if (nanos > 0) {
      receiver.restUntil(System.nanoTime() + nanos);
      LockSupport.parkNanos(nanos);
    }
  }

  /** Waits at most so long for a transaction. Fails if the stream has ended. */
  public boolean awaitTransaction(Duration patience) {
    return backlog.peek(patience.toMillis()) != null;
  }

  /** Whether {@link #readArrived} would take a transaction. */
  public boolean hasArrived(SeenTransactions seen) {
    Begin next = backlog.peek(0);
    return next != null && seen.contains(next.id());
  }

  /** How far the log is known to hold no unconfirmed change. It is negative if one has arrived. */
  public long quietUpTo() {
    return backlog.quietUpTo();
  }

  /** Lets the server discard its log before a position that has been committed. */
  public void confirm(StreamPosition position) {
    receiver.confirm(position.next());
    boolean unused = seek(position);
  }

  @Override
  public void close() {
    receiver.close();
  }
}
