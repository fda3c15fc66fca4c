package dev.consort.engine.replication;

import java.util.function.Predicate;

/**
 * The transactions that a copy holds: those whose commit is logged before {@code next}, and those
 * that {@code snapshot} sees.
 *
 * <p>The second half is how a load and the stream meet. Transactions do not become visible in quite
 * the order of their commits, so no place in the log divides those that a load saw from those that
 * it did not. Any ordinary snapshot will do, and the stream passes over what it saw.
 *
 * @param snapshot as {@link SeenTransactions} reads it, or the empty text
 * @param snapshotEnd a place in the log after the commits of all that the snapshot sees
 */
public record StreamPosition(long next, String snapshot, long snapshotEnd) {
  public static StreamPosition at(long next) {
    return new StreamPosition(next, "", 0);
  }

  /** Reads what {@link #text} gives. */
  public static StreamPosition parse(String text) {
    String[] parts = text.split(" ", -1);
    return new StreamPosition(Long.parseLong(parts[0]), parts[2], Long.parseLong(parts[1]));
  }

  /** The form in which it is stored. */
  public String text() {
    return next + " " + snapshotEnd + " " + snapshot;
  }

  /** Also holds all that a snapshot sees, which is later than any that it held before. */
  public StreamPosition with(SeenTransactions seen, long end) {
    return new StreamPosition(next, seen.toString(), end);
  }

  /** The snapshot is forgotten once it is passed, since ids of transactions come round again. */
  StreamPosition movedTo(long later) {
    long place = Math.max(next, later);
    return place < snapshotEnd ? new StreamPosition(place, snapshot, snapshotEnd) : at(place);
  }

  Predicate<StreamMessage.Begin> holding() {
    SeenTransactions seen = snapshot.isEmpty() ? null : new SeenTransactions(snapshot);
    return begin ->
        begin.commit() < next
            || (seen != null && begin.commit() < snapshotEnd && seen.contains(begin.id()));
  }
}
