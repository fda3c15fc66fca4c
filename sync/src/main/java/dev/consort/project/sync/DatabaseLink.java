package dev.consort.project.sync;

import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SideSession;
import dev.consort.engine.replication.SlotStream;
import dev.consort.engine.replication.StreamPosition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one database that do not belong to a snapshot. A command has its own, and a
 * server's follower keeps one from write to write. All but {@link #vigil} needs the turn to write.
 */
public final class DatabaseLink implements AutoCloseable {
  private final boolean isFollowed;
  private final RecentComparisons comparisons = new RecentComparisons();
  private @Nullable SideSession side;
  private @Nullable SlotStream stream;
  private String lineage = "";
  private volatile @Nullable Vigil vigil;

  DatabaseLink(boolean isFollowed) {
    this.isFollowed = isFollowed;
  }

  /** How to wait for the next change. There is none until the tables have been read. */
  public Optional<Vigil> vigil() {
    return Optional.ofNullable(vigil);
  }

  boolean isFollowed() {
    return isFollowed;
  }

  RecentComparisons comparisons() {
    return comparisons;
  }

  void keep(Vigil next) {
    vigil = next;
  }

  SideSession side(PostgresUrl url) {
    side = side == null ? new SideSession(url) : side.at(url);
    return side;
  }

  /** A stream that goes on from a position, unless another process is reading the slot. */
  Optional<SlotStream> stream(
      ReplicationSlot slot, String publication, String wanted, StreamPosition from) {
    if (stream == null || !lineage.equals(wanted) || !stream.seek(from)) {
      closeStream();
      lineage = wanted;
      stream = SlotStream.open(slot, publication, from).orElse(null);
    }
    return Optional.ofNullable(stream);
  }

  void closeStream() {
    vigil = null;
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }

  /** It connects again if it is used again. */
  @Override
  public void close() {
    closeStream();
    if (side != null) {
      side.close();
    }
  }
}
