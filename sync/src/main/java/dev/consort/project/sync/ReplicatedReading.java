package dev.consort.project.sync;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SeenTransactions;
import dev.consort.engine.replication.SlotStream;
import dev.consort.engine.replication.StreamPosition;
import dev.consort.engine.tables.ReplicatedTable;
import dev.consort.engine.tables.Replication;
import dev.consort.engine.tables.TableWatch;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One snapshot's reading of the replicated tables of a database, which share a position. */
final class ReplicatedReading {
  private final Update update;
  private final SourceDatabase database;
  private final DatabaseLink link;
  private final InstalledSlot installed;
  private final ReplicationSlot slot;
  private final List<TableLoader> loaders;
  private final List<ReplicatedTable> tables;
  private final Replication replication;
  private final Optional<StreamPosition> stored;
  private final Optional<StreamPosition> start;
  private final boolean isCovered;
  private @Nullable OpenStream opened;

  /** Fails if the tables cannot be followed. */
  ReplicatedReading(
      Update update,
      SourceDatabase database,
      DatabaseLink link,
      ReplicationSlot slot,
      InstalledSlot installed,
      List<TableLoader> loaders,
      Optional<TableLessons.Origin> origin) {
    this.update = update;
    this.database = database;
    this.link = link;
    this.installed = installed;
    this.slot = slot;
    this.loaders = loaders;
    this.tables = loaders.stream().map(loader -> ReplicatedTable.inspect(loader.table())).toList();
    Optional<ReplicationSlot.SlotState> state = slot.state();
    if (state.filter(ReplicationSlot.SlotState::isInUse).isEmpty()) {
      // The server has ended any stream that is left, though that may not have noticed yet.
      link.closeStream();
    }
    this.replication = Replication.inspect(installed.names(), tables, state);
    Predicate<StreamPosition> continues =
        from -> state.filter(it -> it.continuesFrom(from)).isPresent();
    this.stored = installed.position(update.transaction(), replication.lineage()).filter(continues);
    List<String> coverages = replication.coverages();
    this.isCovered =
        IntStream.range(0, tables.size())
            .allMatch(index -> loaders.get(index).hasStamp(coverages.get(index)));
    this.start =
        isCovered && stored.isPresent()
            ? stored
            : origin
                .filter(settled -> settled.coverages().equals(coverages))
                .map(settled -> stored.orElse(settled.position()))
                .filter(continues);
    state.ifPresent(
        now ->
            loaders.forEach(
                loader ->
                    update
                        .leeway()
                        .freshness()
                        .holdsWal(loader.declared().relation(), now.heldBytes())));
  }

  /** Whether the stream will tell of all that this snapshot does not see. */
  boolean isReady() {
    return start.isPresent() && replication.isPublished();
  }

  boolean isPublishedAnew() {
    return !isCovered;
  }

  Optional<OpenStream> opened() {
    return Optional.ofNullable(opened);
  }

  void addTo(TableWatch.Subjects watched) {
    tables.forEach(table -> table.addTo(watched));
  }

  /** Finds each table's change. In an audit that is only what its stream has missed. */
  void load(boolean audits) {
    if (!isReady()) {
      loaders.forEach(loader -> loader.compare("since its slot or publication must be installed"));
      return;
    }
    if (isPublishedAnew()) {
      Relation first = loaders.get(0).declared().relation();
      replication.missingGuard().ifPresent(note -> update.readings().note(first, note));
    }
    var seen =
        new SeenTransactions(database.rows("SELECT " + SeenTransactions.QUERY).get(0).get(0));
    OpenStream stream = open(start.orElseThrow(), audits).orElse(null);
    long end = slot.mark();
    if (stream == null) {
      loaders.forEach(loader -> loader.compare("since another process is reading its slot"));
      installed.recordPosition(
          update.catalog(), replication.lineage(), start.orElseThrow().with(seen, end));
    } else {
      List<StreamedRows> changes =
          IntStream.range(0, tables.size()).mapToObj(index -> changeOf(index, audits)).toList();
      stream.readAll(update, seen, end, changes);
      for (int index = 0; index < tables.size(); index++) {
        take(changes.get(index), loaders.get(index), audits);
      }
    }
    for (int index = 0; index < tables.size(); index++) {
      loaders.get(index).record(replication.coverages().get(index), tables.get(index).version());
    }
  }

  /** A follower and an audit cannot do without the stream. */
  private Optional<OpenStream> open(StreamPosition from, boolean audits) {
    Optional<SlotStream> stream =
        link.stream(slot, installed.names().publication(), replication.lineage(), from);
    if (stream.isEmpty() && (audits || link.isFollowed())) {
      throw Problem.of(
              Problem.Category.BUSY, "another process is reading the slot `" + slot.name() + "`")
          .at(installed.place())
          .withHelp("a slot has one reader at a time; pg_replication_slots shows its active_pid")
          .exception();
    }
    // The server would silently begin later, if the slot's last reader has just moved it on.
    if (slot.state().filter(state -> state.continuesFrom(from)).isEmpty()) {
      link.closeStream();
      throw new TableLessons.StartOver();
    }
    List<OpenStream.Fed> fed =
        IntStream.range(0, tables.size())
            .mapToObj(
                index ->
                    new OpenStream.Fed(loaders.get(index).declared().relation(), tables.get(index)))
            .toList();
    opened =
        stream
            .map(it -> new OpenStream(installed, slot, replication.lineage(), it, fed, from))
            .orElse(null);
    return opened();
  }

  private StreamedRows changeOf(int index, boolean audits) {
    TableLoader loader = loaders.get(index);
    Optional<String> doubt;
    if (stored.isEmpty()) {
      doubt = Optional.of("since its slot is new, or does not continue from the last copy");
    } else if (!loader.hasStamp(replication.coverages().get(index))) {
      doubt = Optional.of("since it has been published anew");
    } else if (update.sources().readsInFull() && !audits) {
      doubt = Optional.of("");
    } else {
      doubt =
          loader.doubt(
              tables.get(index).version(),
              "since it was truncated, rewritten or altered, or its partitions changed");
    }
    return new StreamedRows(update, loader.declared().relation(), tables.get(index), doubt);
  }

  private static void take(StreamedRows change, TableLoader loader, boolean audits) {
    Optional<String> doubt = change.finish();
    if (doubt.isPresent()) {
      loader.compare(doubt.get());
    } else if (audits) {
      loader.audit(change.change());
    } else {
      change.load();
    }
  }
}
