package dev.consort.engine.replication;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A logical replication slot on a server, whether or not it is there. */
public record ReplicationSlot(SideSession session, String name) {
  private static final String STATE =
      """
      SELECT plugin = 'pgoutput' AND database = current_database(),
        wal_status <> 'lost' AND restart_lsn IS NOT NULL AND confirmed_flush_lsn IS NOT NULL, active,
        coalesce(confirmed_flush_lsn - '0/0', 0), pg_current_wal_flush_lsn() - '0/0',
        greatest(pg_current_wal_lsn() - restart_lsn, 0)
      FROM pg_replication_slots WHERE slot_name = ? AND NOT pg_is_in_recovery()""";

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PATIENCE_WITH_READER = Duration.ofSeconds(5);
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

  /**
   * A slot as it is now.
   *
   * @param isWhole false once the server has discarded log that it needed
   * @param confirmed it sends no transaction whose commit is logged before this
   */
  public record SlotState(
      boolean isWhole, boolean isInUse, long confirmed, long endOfLog, long heldBytes) {
    /** Whether it has all that a copy lacks, and the server all that the copy holds. */
    public boolean continuesFrom(StreamPosition position) {
      return isWhole
          && confirmed <= position.next()
          && Math.max(position.next(), position.snapshotEnd()) <= endOfLog;
    }
  }

  public Optional<SlotState> state() {
    List<String> row = session.row(STATE, name);
    if (row.isEmpty()) {
      return Optional.empty();
    }
    if (!row.get(0).equals("t")) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the slot `" + name + "` is not one of this database with the plugin pgoutput")
          .withHelp("name another, or leave `slot` out")
          .exception();
    }
    return Optional.of(
        new SlotState(
            row.get(1).equals("t"),
            row.get(2).equals("t"),
            Long.parseLong(row.get(3)),
            Long.parseLong(row.get(4)),
            Long.parseLong(row.get(5))));
  }

  /** It waits for the transactions that are writing anywhere on the server. */
  public void create() {
    session.row("SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name);
  }

  /** Returns whether it was there. */
  public boolean drop() {
    await(
        PATIENCE_WITH_READER,
        () -> state().filter(SlotState::isInUse).isEmpty(),
        Problem.of(Problem.Category.BUSY, "another process is reading the slot `" + name + "`")
            .withHelp("stop the server that follows these tables, and try again"));
    String dropping =
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?";
    return !session.row(dropping, name).isEmpty();
  }

  /**
   * Gives a place in the log after every commit so far. An empty message is committed there, which
   * puts all before it on the disk and shows a stream when it has come that far.
   */
  public long mark() {
    String marking = "SELECT pg_logical_emit_message(true, 'consort', CAST('' AS text)) - '0/0'";
    return Long.parseLong(session.row(marking).get(0));
  }

  /**
   * Gives a position from which a stream can complete any later snapshot. A transaction that began
   * before its table was published is sent only in part, so those must end before the position. One
   * that commits before the position may not be visible yet, so those must end before the snapshot.
   */
  public StreamPosition settle() {
    awaitWriters();
    long place = mark();
    awaitWriters();
    return StreamPosition.at(place);
  }

  private void awaitWriters() {
    String latest = session.row("SELECT pg_current_xact_id()").get(0);
    String haveEnded = "SELECT pg_snapshot_xmin(pg_current_snapshot()) > CAST(? AS xid8)";
    await(
        PATIENCE,
        () -> session.row(haveEnded, latest).get(0).equals("t"),
        Problem.of(
                Problem.Category.BUSY,
                "gave up waiting for a transaction that has been writing for over a minute")
            .withHelp("try again when it has ended; pg_stat_activity shows it with a backend_xid"));
  }

  private static void await(Duration patience, BooleanSupplier isDone, Problem otherwise) {
    long start = System.nanoTime();
    while (!isDone.getAsBoolean()) {
      Cancellation.current().check();
      if (System.nanoTime() - start > patience.toNanos()) {
        throw otherwise.exception();
      }
      LockSupport.parkNanos(PAUSE);
    }
  }
}
