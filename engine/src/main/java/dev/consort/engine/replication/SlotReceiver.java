package dev.consort.engine.replication;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.PostgresProblems;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.sql.TableNames;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** A replication connection, and the thread that moves its messages into a {@link Backlog}. */
final class SlotReceiver implements AutoCloseable {
  private static final Map<String, String> DRIVER_OPTIONS =
      Map.of(
          "replication", "database",
          "preferQueryMode", "simple",
          "assumeMinServerVersion", "14");

  private static final String IN_USE = "55006";
  private static final long SLOT_PATIENCE = TimeUnit.SECONDS.toNanos(3);
  private static final long REPORT_PERIOD = TimeUnit.MILLISECONDS.toNanos(500);

  /** The driver waits a millisecond at a time. After so long with no message, it is asked less. */
  private static final long QUIET = TimeUnit.SECONDS.toNanos(2);

  private static final long PROBE_PERIOD = TimeUnit.SECONDS.toNanos(10);
  private static final long NAP = TimeUnit.MILLISECONDS.toNanos(10);

  /** A server cannot shut down while it has more to send, so it is not kept waiting for ever. */
  private static final long LONGEST_BLOCKED = TimeUnit.SECONDS.toNanos(20);

  private final ReplicationSlot slot;
  private final PostgresUrl url;
  private final Connection connection;
  private final PGReplicationStream stream;
  private final Backlog backlog;
  private final PgOutput output = new PgOutput();
  private final Thread thread = new Thread(this::run, "replication");
  private volatile long confirmed;
  private volatile boolean isClosed;
  private volatile long restsUntil = System.nanoTime();

  private long reportedAt = System.nanoTime();
  private long probedAt = System.nanoTime();
  private boolean isInTransaction;

  /** Held back until its first change, so that an empty transaction causes no write. */
  private StreamMessage.@Nullable Begin begun;

  private SlotReceiver(
      ReplicationSlot slot, Connection connection, PGReplicationStream stream, Backlog backlog) {
    this.slot = slot;
    this.url = slot.session().url();
    this.connection = connection;
    this.stream = stream;
    this.backlog = backlog;
    thread.setDaemon(true);
  }

  static Optional<SlotReceiver> start(
      ReplicationSlot slot, String publication, long from, Backlog backlog) {
    PostgresUrl url = slot.session().url();
    long start = System.nanoTime();
    do {
      Connection connection = connect(url);
      try {
        var receiver =
            new SlotReceiver(
                slot, connection, begin(connection, slot.name(), publication, from), backlog);
        receiver.thread.start();
        return Optional.of(receiver);
      } catch (SQLException failure) {
        SideSession.closeQuietly(connection);
        if (!IN_USE.equals(failure.getSQLState())) {
          throw PostgresProblems.running(failure, url);
        }
      }
      LockSupport.parkNanos(10 * NAP);
    } while (System.nanoTime() - start < SLOT_PATIENCE);
    return Optional.empty();
  }

  void confirm(long place) {
    confirmed = place;
  }

  void restUntil(long time) {
    restsUntil = time;
  }

  /** Reports what was last confirmed, unless the connection no longer answers. */
  @Override
  public void close() {
    isClosed = true;
    LockSupport.unpark(thread);
    try {
      thread.join(TimeUnit.SECONDS.toMillis(1));
      connection.abort(Runnable::run);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (SQLException alreadyBroken) {
      // The server frees the slot when it notices.
    }
  }

  private static Connection connect(PostgresUrl url) {
    try {
      return url.connect(DRIVER_OPTIONS);
    } catch (SQLException failure) {
      throw PostgresProblems.connecting(failure, url);
    }
  }

  private static PGReplicationStream begin(
      Connection connection, String slot, String publication, long from) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET " + String.join("; SET ", SourceDatabase.TEXT_SETTINGS));
    }
    return connection
        .unwrap(PGConnection.class)
        .getReplicationAPI()
        .replicationStream()
        .logical()
        .withSlotName(TableNames.quote(slot))
        .withStartPosition(LogSequenceNumber.valueOf(from))
        .withSlotOption("proto_version", 1)
        // The driver puts an option between single quotes as it is.
        .withSlotOption("publication_names", TableNames.quote(publication).replace("'", "''"))
        .withSlotOption("messages", true)
        .withAutomaticFlush(false)
        .withStatusInterval(5, TimeUnit.SECONDS)
        .start();
  }

  private void run() {
    RuntimeException end = ended("it was closed");
    try {
      long heardAt = System.nanoTime();
      while (!isClosed) {
        ByteBuffer message = stream.readPending();
        long now = System.nanoTime();
        if (message != null) {
          heardAt = now;
          receive(output.read(message));
        } else {
          rest(now - heardAt);
        }
        if (restsUntil - now > 0) {
          LockSupport.parkNanos(restsUntil - now);
        }
        // Only a write shows that the server has closed the connection: reads just find nothing.
        if (now - reportedAt > REPORT_PERIOD) {
          report();
        }
      }
      report();
    } catch (SQLException failure) {
      end = PostgresProblems.running(failure, url);
    } catch (RuntimeException failure) {
      end = failure;
    } catch (OutOfMemoryError failure) {
      end = ended("one of its rows does not fit in memory");
    } finally {
      backlog.fail(end);
      SideSession.closeQuietly(connection);
    }
  }

  private void rest(long quietFor) {
    if (!isInTransaction) {
      backlog.reach(stream.getLastReceiveLSN().asLong(), false);
    }
    if (quietFor > QUIET) {
      LockSupport.parkNanos(NAP);
      probe();
    }
  }

  /** A connection that the network has lost looks like a quiet one, but not to the server. */
  private void probe() {
    if (!isClosed && System.nanoTime() - probedAt > PROBE_PERIOD) {
      probedAt = System.nanoTime();
      if (slot.state().filter(ReplicationSlot.SlotState::isInUse).isEmpty()) {
        throw ended("the server has dropped it");
      }
    }
  }

  private void receive(@Nullable StreamMessage message) throws SQLException {
    if (message instanceof StreamMessage.Begin begin) {
      begun = begin;
      isInTransaction = true;
    } else if (message instanceof StreamMessage.Commit commit) {
      isInTransaction = false;
      if (begun == null) {
        hand(commit);
      } else {
        backlog.reach(commit.end(), true);
      }
    } else if (message != null) {
      if (begun != null) {
        hand(begun);
        begun = null;
      }
      hand(message);
    }
  }

  /** While there is no room, the server must still hear that its client is alive. */
  private void hand(StreamMessage message) throws SQLException {
    long start = System.nanoTime();
    while (!isClosed && !backlog.offer(message)) {
      if (backlog.isBeingTaken()) {
        start = System.nanoTime();
      } else if (System.nanoTime() - start > LONGEST_BLOCKED) {
        throw ended("its changes were not being taken");
      }
      if (System.nanoTime() - reportedAt > REPORT_PERIOD) {
        report();
      }
    }
  }

  /**
   * A server that shuts down waits until the last position that it was told is the end of its log.
   * With none, it goes by what has been received. So the position is taken back once it is told.
   */
  private void report() throws SQLException {

    reportedAt = System.nanoTime();
    stream.setFlushedLSN(LogSequenceNumber.valueOf(confirmed));
    stream.forceUpdateStatus();
    stream.setFlushedLSN(LogSequenceNumber.INVALID_LSN);
    stream.forceUpdateStatus();
  }

  private ConsortException ended(String why) {
    return Problem.of(Problem.Category.DATABASE, "the stream from " + url + " ended: " + why)
        .exception();
  }
}
