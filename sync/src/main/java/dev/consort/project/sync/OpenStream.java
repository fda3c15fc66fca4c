package dev.consort.project.sync;

import dev.consort.algebra.program.Relation;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SeenTransactions;
import dev.consort.engine.replication.SlotStream;
import dev.consort.engine.replication.StreamMessage;
import dev.consort.engine.replication.StreamPosition;
import dev.consort.engine.tables.ReplicatedTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database's stream and the tables that it feeds, as a snapshot has found them. For as long as
 * those are not altered, their changes can be applied as they arrive, with no other snapshot.
 */
final class OpenStream {
  /** A source, and the table that feeds it. */
  record Fed(Relation source, ReplicatedTable table) {}

  private final InstalledSlot installed;
  private final ReplicationSlot slot;
  private final String lineage;
  private final SlotStream stream;
  private final List<Fed> fed;
  private volatile StreamPosition committed;
  private StreamPosition read;
  private @Nullable Instant latestCommit;

  OpenStream(
      InstalledSlot installed,
      ReplicationSlot slot,
      String lineage,
      SlotStream stream,
      List<Fed> fed,
      StreamPosition from) {
    this.installed = installed;
    this.slot = slot;
    this.lineage = lineage;
    this.stream = stream;
    this.fed = fed;
    this.committed = from;
    this.read = from;
  }

  ReplicationSlot slot() {
    return slot;
  }

  SlotStream stream() {
    return stream;
  }

  List<Fed> fed() {
    return fed;
  }

  StreamPosition committed() {
    return committed;
  }

  /** Gives each table all that a snapshot sees and the stored rows lack. */
  void readAll(Update update, SeenTransactions seen, long end, List<StreamedRows> tables) {
    read =
        stream.readAll(
            committed, seen, end, message -> tables.forEach(each -> each.accept(message)));
    installed.recordPosition(update.catalog(), lineage, read);
  }

  /** Loads the transactions that have arrived, or says that it takes a snapshot to go on. */
  boolean loadArrived(Update update, Vigil.Sighting sighting) {
    if (!installed.position(update.transaction(), lineage).equals(Optional.of(committed))
        || !stream.seek(committed)) {
      return false;
    }
    List<StreamedRows> tables = new ArrayList<>();
    fed.forEach(
        each ->
            tables.add(new StreamedRows(update, each.source(), each.table(), Optional.empty())));
    latestCommit = null;
    read = stream.readArrived(committed, sighting.seen(), message -> deliver(message, tables));
    if (tables.stream().anyMatch(each -> each.finish().isPresent())) {
      tables.forEach(StreamedRows::discard);
      return false;
    }
    tables.forEach(StreamedRows::load);
    installed.recordPosition(update.catalog(), lineage, read);
    if (latestCommit != null) {
      Instant asOf = latestCommit.isAfter(sighting.time()) ? sighting.time() : latestCommit;
      for (Fed each : fed) {
        update.readings().read(each.source(), asOf);
        each.table().notes().forEach(note -> update.readings().note(each.source(), note));
      }
    }
    return true;
  }

  /** Call it once the project has committed what was read. */
  void confirm() {
    committed = read;
    stream.confirm(read);
  }

  /** Puts back what was read and not committed. Says whether the stream can go on. */
  boolean rewind() {
    read = committed;
    return stream.seek(committed);
  }

  private void deliver(StreamMessage message, List<StreamedRows> tables) {
    if (message instanceof StreamMessage.Begin begin) {
      latestCommit = begin.time();
    } else {
      tables.forEach(each -> each.accept(message));
    }
  }
}
