package dev.consort.engine.replication;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a slot's stream says. Transactions come whole, in the order of their commits. */
public sealed interface StreamMessage {
  /** Opens a transaction, whose commit is logged at {@code commit}. */
  record Begin(long commit, Instant time, int id) implements StreamMessage {}

  /** Closes a transaction. No later one has its commit before {@code end}. */
  record Commit(long end) implements StreamMessage {}

  /**
   * An insertion, an update or a deletion.
   *
   * @param before the old row's replica identity. An update that keeps the key may leave it out
   * @param after the new row, unless it is deleted
   */
  record RowChange(
      TableLayout table,
      boolean isInsertion,
      @Nullable StreamedTuple before,
      @Nullable StreamedTuple after,
      int bytes)
      implements StreamMessage {}

  /** Empties the tables of these ids. */
  record Truncation(List<Long> tables) implements StreamMessage {}
}
