package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SeenTransactions;
import dev.consort.engine.replication.SideSession;
import dev.consort.engine.tables.TableWatch;
import dev.consort.project.status.Freshness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits until one database's captured tables have something for a write. It is made by the write
 * that last read them from a snapshot, and is then for the follower's thread alone.
 */
public final class Vigil {
  private static final Duration TRIGGER_PERIOD = Duration.ofMillis(100);
  private static final Duration STREAM_PERIOD = Duration.ofMillis(250);
  private static final long SLOT_PERIOD = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_UNSAVED = TimeUnit.SECONDS.toNanos(10);

  /** More than saving a position takes of the log, so that one save does not call for the next. */
  private static final long WORTH_SAVING_BYTES = 8 << 10;

  private static final long WORTH_RELEASING_BYTES = 1 << 20;
  private static final long SHORTEST_PAUSE = TimeUnit.MICROSECONDS.toNanos(50);

  /** What a wait has found. */
  public sealed interface Finding {}

  /** Nothing has changed. */
  public record Calm() implements Finding {}

  /** The tables must be read from a snapshot. */
  public record Upheaval() implements Finding {}

  /** The stream can be applied up to what one moment saw, at which no table had been altered. */
  public record Sighting(Vigil vigil, SeenTransactions seen, Instant time) implements Finding {}

  private final String programDigest;
  private final List<Relation> sources;
  private final TableWatch watch;
  private final SideSession side;
  private final @Nullable OpenStream open;
  private final Freshness freshness;
  private final Pacing pacing =
      new Pacing(Runtime.getRuntime().availableProcessors(), System.nanoTime());
  private OptionalLong busySince = OptionalLong.empty();
  private long slotSeenAt = System.nanoTime();
  private long savedAt = System.nanoTime();
  private long pause = SHORTEST_PAUSE;

  /** The sources are complete as of this time, once the stream has reached that place. */
  private Instant awaitedTime = Instant.EPOCH;

  private long awaitedPlace;

  Vigil(
      String programDigest,
      List<Relation> sources,
      TableWatch watch,
      SideSession side,
      @Nullable OpenStream open,
      Freshness freshness) {
    this.programDigest = programDigest;
    this.sources = sources;
    this.watch = watch;
    this.side = side;
    this.open = open;
    this.freshness = freshness;
  }

  /** Returns within a fraction of a second, if the database answers. */
  public Finding await() {
    try {
      return open == null ? awaitLogs() : awaitStream(open);
    } catch (ConsortException lost) {
      // The write will connect again, or find out why it cannot.
      return new Upheaval();
    }
  }

  /** The stream, if it alone feeds so many sources of this program. */
  Optional<OpenStream> streamOf(String digest, int sourceCount) {
    return Optional.ofNullable(open)
        .filter(it -> digest.equals(programDigest) && it.fed().size() == sourceCount);
  }

  private Finding awaitLogs() {
    LockSupport.parkNanos(TRIGGER_PERIOD.toNanos());
    Instant time = Instant.now();
    TableWatch.Glance glance = watch.glance(side);
    if (glance.isAltered() || glance.hasLoggedChanges()) {
      return new Upheaval();
    }
    sources.forEach(source -> freshness.confirm(source, time));
    return new Calm();
  }

  private Finding awaitStream(OpenStream open) {
    boolean hasTriggers = open.fed().size() < sources.size();
    if (busySince.isPresent()) {
      open.stream().rest(pacing.pauseAfter(busySince.getAsLong(), System.nanoTime()));
      busySince = OptionalLong.empty();
    }
    boolean isWaiting =
        open.stream().awaitTransaction(hasTriggers ? TRIGGER_PERIOD : STREAM_PERIOD);
    long woken = System.nanoTime();
    Instant time = Instant.now();
    TableWatch.Glance glance = watch.glance(side);
    if (glance.isAltered() || glance.hasLoggedChanges()) {
      return new Upheaval();
    }
    boolean isSaveDue = System.nanoTime() - slotSeenAt > SLOT_PERIOD && tendSlot(open);
    if (isSaveDue || open.stream().hasArrived(glance.seen())) {
      savedAt = woken;
      busySince = OptionalLong.of(woken);
      pause = SHORTEST_PAUSE;
      return hasTriggers ? new Upheaval() : new Sighting(this, glance.seen(), time);
    }
    if (isWaiting) {
      // A commit is sent before it is visible, and may first wait for a standby.
      LockSupport.parkNanos(pause);
      pause = Math.min(2 * pause, STREAM_PERIOD.toNanos());
    } else {
      confirmUpTo(open.stream().quietUpTo(), time, glance.endOfLog());
    }
    return new Calm();
  }

  private void confirmUpTo(long quiet, Instant time, long endOfLog) {
    if (quiet >= awaitedPlace) {
      Instant asOf = quiet >= endOfLog ? time : awaitedTime;
      sources.forEach(source -> freshness.confirm(source, asOf));
      awaitedTime = time;
      awaitedPlace = endOfLog;
    }
  }

  /**
   * Says whether the position should be saved, so that the slot may move past others' writes. A
   * mark shows the stream how far it has come, and has the server note a place to restart from.
   */
  private boolean tendSlot(OpenStream open) {
    slotSeenAt = System.nanoTime();
    long held = open.slot().state().map(ReplicationSlot.SlotState::heldBytes).orElse(0L);
    open.fed().forEach(each -> freshness.holdsWal(each.source(), held));
    long quiet = open.stream().quietUpTo();
    long unsavedFor = slotSeenAt - savedAt;
    if (quiet < 0 || unsavedFor < SLOT_PERIOD) {
      return false;
    }
    if (held > WORTH_RELEASING_BYTES || quiet < awaitedPlace) {
      long unused = open.slot().mark();
    }
    long unsaved = quiet - open.committed().next();
    return unsaved > WORTH_SAVING_BYTES || (unsaved > 0 && unsavedFor > LONGEST_UNSAVED);
  }
}
