package dev.consort.project.sync;

import dev.consort.algebra.program.Relation;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.Replication;
import dev.consort.engine.tables.TableWatch;
import dev.consort.project.sources.TableSource;
import dev.consort.project.status.Leeway;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt's reading of the tables of one database, which share a snapshot. */
final class DatabaseReading implements AutoCloseable {
  /** Why the tables are read. */
  enum Purpose {
    COMMIT,
    PREVIEW,
    /** A captured table's change is only what its capture has missed. */
    AUDIT
  }

  private final Update update;
  private final TableDatabases databases;
  private final TableLessons lessons;
  private final DatabaseLink link;
  private final List<TableSource> sources;
  private final Purpose purpose;
  private final List<TableLoader> loaders = new ArrayList<>();
  private final Map<TableLoader, Capture> captures = new HashMap<>();
  private final List<Installer.Need> needs = new ArrayList<>();
  private final List<Runnable> consumptions = new ArrayList<>();
  private @Nullable SourceDatabase database;
  private @Nullable ReplicatedReading replicated;
  private @Nullable OpenStream stream;
  private @Nullable Vigil vigil;

  DatabaseReading(
      Update update,
      TableDatabases databases,
      TableLessons lessons,
      DatabaseLink link,
      List<TableSource> sources,
      Purpose purpose) {
    this.update = update;
    this.databases = databases;
    this.lessons = lessons;
    this.link = link;
    this.sources = sources;
    this.purpose = purpose;
  }

  /** Runs work whose failure is that of all this database's sources. */
  void blaming(Runnable work) {
    update.readings().blaming(sources.get(0).relation(), work);
  }

  /** Loads what a follower has seen arrive, or says that the tables must be read as usual. */
  boolean loadArrived(Vigil.Sighting sighting) {
    stream =
        link.vigil()
            .filter(current -> current.equals(sighting.vigil()) && !update.isProgramEdited())
            .flatMap(current -> current.streamOf(update.programDigest(), sources.size()))
            .orElse(null);
    return stream != null && stream.loadArrived(update, sighting);
  }

  /** Opens and holds every table, and finds what must be installed for them. */
  void hold() {
    TableSource first = sources.get(0);
    lessons.requirePrepared(first.database());
    SourceDatabase opened = connect(first);
    List<TableSource> followed = sources.stream().filter(TableSource::isReplicated).toList();
    Optional<InstalledSlot> recorded =
        InstalledSlot.all(update.transaction()).stream()
            .filter(slot -> slot.serves(followed))
            .findFirst();
    if (purpose == Purpose.COMMIT) {
      recorded.ifPresent(slot -> spareWriters(opened, slot));
    }
    boolean startsAfresh = purpose == Purpose.COMMIT && update.sources().readsInFull();
    for (TableSource source : sources) {
      loaders.add(
          new TableLoader(
              update,
              source,
              lessons.misfitting(source),
              startsAfresh,
              unread -> databases.open(opened, source, unread)));
    }
    List<InstalledCapture> known = InstalledCapture.all(update.transaction());
    loaders.stream()
        .filter(loader -> loader.declared().hasTriggers())
        .forEach(loader -> inspect(loader, known));
    if (!followed.isEmpty()) {
      inspect(opened, recorded.orElseGet(() -> databases.newSlot(followed)), recorded.isPresent());
    }
  }

  List<Installer.Need> needs() {
    return needs;
  }

  void load() {
    if (replicated != null) {
      try {
        replicated.load(purpose == Purpose.AUDIT);
      } finally {
        stream = replicated.opened().orElse(null);
      }
    }
    for (TableLoader loader : loaders) {
      Capture capture = captures.get(loader);
      if (capture != null && purpose == Purpose.AUDIT) {
        loader.audit(capture);
      } else if (capture != null) {
        consumptions.add(loader.load(capture));
      } else if (!loader.declared().isCaptured()) {
        loader.load();
      }
      Relation relation = loader.declared().relation();
      update.readings().read(relation);
      loader.table().notes().forEach(note -> update.readings().note(relation, note));
    }
    if (link.isFollowed()
        && purpose == Purpose.COMMIT
        && sources.stream().anyMatch(TableSource::isCaptured)) {
      vigil = newVigil();
    }
  }

  /** Empties the logs of triggers. Another database commits that at once. */
  void consume() {
    if (update.leeway().kind() == Leeway.Kind.STALLING) {
      link.comparisons().remind(update.readings(), sources);
    }
    if (!consumptions.isEmpty()) {
      consumptions.forEach(Runnable::run);
      Objects.requireNonNull(database).commit();
    }
  }

  /** Call it once the project has committed. */
  void confirm() {
    if (stream != null) {
      stream.confirm();
    }
    if (replicated != null && replicated.isPublishedAnew()) {
      // Older servers may go on leaving a table out of a session that saw it being published.
      link.closeStream();
    } else if (vigil != null) {
      link.keep(vigil);
    }
  }

  @Override
  public void close() {
    if (!link.isFollowed()) {
      link.close();
    } else if (stream != null && !stream.rewind()) {
      link.closeStream();
    }
    if (database != null) {
      database.close();
    }
  }

  private SourceDatabase connect(TableSource source) {
    if (source.database().isEmpty()) {
      databases.requireServer(source);
      database = SourceDatabase.within(update.transaction());
    } else {
      database = databases.connect(source);
    }
    return database;
  }

  /** A table that has lost its replica identity cannot be updated until it is unpublished. */
  private void spareWriters(SourceDatabase opened, InstalledSlot slot) {
    if (!Replication.endangered(opened, slot.names()).isEmpty()) {
      SourceDatabase.altering(
          databases.url(sources.get(0)),
          present ->
              Replication.withdraw(
                  present, slot.names(), Replication.endangered(present, slot.names())));
    }
  }

  private void inspect(TableLoader loader, List<InstalledCapture> known) {
    TableSource source = loader.declared();
    Optional<InstalledCapture> recorded =
        known.stream().filter(each -> each.serves(source)).findFirst();
    InstalledCapture wanted = recorded.orElseGet(() -> databases.newCapture(source, known));
    Capture capture = Capture.inspect(loader.table(), databases.name(wanted));
    captures.put(loader, capture);
    if (recorded.isEmpty() || !capture.isInstalled()) {
      needs.add(Installer.Need.of(wanted, List.of(loader)));
    }
  }

  private void inspect(SourceDatabase opened, InstalledSlot installed, boolean isRecorded) {
    List<TableLoader> its =
        loaders.stream().filter(loader -> loader.declared().isReplicated()).toList();
    var slot =
        new ReplicationSlot(
            link.side(databases.url(its.get(0).declared())), installed.names().slot());
    replicated =
        new ReplicatedReading(
            update, opened, link, slot, installed, its, lessons.origin(installed.database()));
    if (!isRecorded || !replicated.isReady()) {
      needs.add(Installer.Need.of(installed, its));
    }
  }

  private Vigil newVigil() {
    var watched = new TableWatch.Subjects();
    captures.values().forEach(capture -> capture.addTo(watched));
    if (replicated != null) {
      replicated.addTo(watched);
    }
    return new Vigil(
        update.programDigest(),
        sources.stream().filter(TableSource::isCaptured).map(TableSource::relation).toList(),
        new TableWatch(Objects.requireNonNull(database), watched),
        link.side(databases.url(sources.get(0))),
        stream,
        update.leeway().freshness());
  }
}
