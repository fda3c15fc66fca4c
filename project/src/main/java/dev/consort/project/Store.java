package dev.consort.project;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.catalog.State;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import dev.consort.project.history.PassingTransaction;
import dev.consort.project.pool.Pool;
import dev.consort.project.provenance.SourceRows;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.Leeway;
import dev.consort.project.sync.FollowedDatabases;
import dev.consort.project.sync.PastVersion;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WaitingFiles;
import dev.consort.project.sync.WriteStages;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A project's open database: its transactions, its writers' turns, and who hears of a commit. */
final class Store implements AutoCloseable {
  private final Path folder;
  private final Engine engine;
  private final CurationFile curation;
  private final Pool pool;
  private final Catalogs catalogs = new Catalogs();
  private final WriteStages updates = new WriteStages();
  private final FollowedDatabases followed = new FollowedDatabases();
  private final Freshness freshness;
  private final WaitingFiles waitingFiles = new WaitingFiles();
  private final List<Project.Listener> listeners = new CopyOnWriteArrayList<>();

  /** Fair, so that a stream of small writes cannot keep a sync waiting. */
  private final Lock turn = new ReentrantLock(true);

  /** The mark of a version after which the curation journal is known to hold nothing, or 0. */
  private long settledMark;

  private volatile HistoryLimits history;

  /** That of the write which has the turn, if it has one of its own. */
  private @Nullable Leeway lent;

  /** The right to write, until it is closed. One thread may take it several times. */
  interface Turn extends AutoCloseable {
    @Override
    void close();
  }

  Store(Path folder, Settings settings) {
    this.folder = folder;
    this.history = settings.history();
    this.curation = new CurationFile(folder);
    this.freshness = new Freshness(!settings.isInProcess());
    this.pool = new Pool(settings.cacheSize(), () -> open(Catalog::requireSynced), freshness);
    this.engine =
        Engines.open(
            new Engines.Address(
                settings.database(),
                settings.schema(),
                folder.resolve(".consort"),
                settings.name()));
  }

  CurationFile curation() {
    return curation;
  }

  Freshness freshness() {
    return freshness;
  }

  WaitingFiles waitingFiles() {
    return waitingFiles;
  }

  Pool pool() {
    return pool;
  }

  List<Project.Listener> listeners() {
    return listeners;
  }

  TableSources tables(Settings settings) {
    return new TableSources(folder, settings, engine, catalogs, followed);
  }

  FollowedDatabases followed() {
    return followed;
  }

  void expectWrite() {
    engine.expectWrite();
  }

  Snapshot snapshot() {
    return open(catalog -> new Snapshot(catalog, catalog.program(), catalog.state()));
  }

  /** Has the later writes keep this much history. */
  void keepHistory(HistoryLimits limits) {
    history = limits;
  }

  /** The latest version, in a transaction that can go back from it. */
  PastVersion past(WriteOptions options) {
    Transaction transaction = new PassingTransaction(engine.read());
    try {
      return new PastVersion(catalog(transaction), options, () -> past(options));
    } catch (RuntimeException failure) {
      transaction.close();
      throw failure;
    }
  }

  /** Rids the database's files of deleted rows. The caller has the turn. */
  void scrub() {
    engine.scrub();
  }

  <T> T reading(Function<Catalog, T> work) {
    try (Transaction transaction = engine.read()) {
      return work.apply(catalog(transaction));
    }
  }

  /** For work that commits entries of the catalog, or nothing, but no version. */
  <T> T writing(Function<Catalog, T> work) {
    try (Turn unused = takeTurn();
        Transaction transaction = engine.write()) {
      return work.apply(catalog(transaction));
    }
  }

  /** Begins a write, once this process's other writers have ended. */
  OpenWrite begin() {
    return new OpenWrite(true);
  }

  /** The same for a write that does not read the folder's program, and may be one of a stream. */
  OpenWrite beginUnderStoredProgram() {
    return new OpenWrite(false);
  }

  /**
   * The same for a change of kept rows. The curation journal can matter only after a version that
   * this object did not write, so a stream of changes never looks for it.
   */
  OpenWrite beginChange() {
    OpenWrite write = new OpenWrite(false);
    if (!write.catalog().isOutdated()) {
      return write;
    }
    // Changes are maintained, so rows that another release derived are first built again.
    try (write) {
      write.commit(
          "upgrade",
          WriteStages.decide(
              write.updates().beginOrRebuild(write.catalog(), WriteOptions.DEFAULT)));
    }
    return new OpenWrite(false);
  }

  /** Begins a transaction that reads only stored rows, and so need not look at the folder. */
  Catalog beginReading() {
    Transaction transaction = engine.read();
    try {
      return catalogs.open(transaction, engine.traits());
    } catch (RuntimeException failure) {
      transaction.close();
      throw failure;
    }
  }

  /** Keeps this process's other writers out. */
  Turn takeTurn() {
    turn.lock();
    return turn::unlock;
  }

  Traits traits() {
    return engine.traits();
  }

  /** For a write that can be attempted again, and reads these sources if any. */
  Leeway leeway(Leeway.Kind kind, Predicate<Relation> sources) {
    return new Leeway(kind, freshness, SourceRows::behind, sources);
  }

  /** Takes the turn for one attempt. The writes that it begins have this leeway. */
  <T> T attempt(Leeway leeway, Supplier<T> work) {
    try (Turn unused = takeTurn()) {
      Leeway outer = lent;
      lent = leeway;
      try {
        return work.get();
      } finally {
        lent = outer;
      }
    }
  }

  /** Attempts a write that reads no source, for as long as another attempt can do better. */
  <T> T attempting(Supplier<T> work) {
    Leeway leeway = leeway(Leeway.Kind.KEEPING, source -> false);
    while (true) {
      try {
        return replanning(() -> attempt(leeway, work));
      } catch (ConsortException failure) {
        if (!leeway.mends()) {
          throw failure;
        }
      }
    }
  }

  /** Tries once more if the failure has made the engine ask for other plans. */
  <T> T replanning(Supplier<T> work) {
    Traits before = engine.traits();
    try {
      return work.get();
    } catch (ConsortException failure) {
      if (engine.traits().equals(before)) {
        throw failure;
      }
      return work.get();
    }
  }

  @Override
  public void close() {
    pool.saveChanges();
    engine.close();
  }

  /** Begins a transaction that reads, and leaves it open in what is made of its catalog. */
  private <T> T open(Function<Catalog, T> holder) {
    Transaction transaction = engine.read();
    try {
      return holder.apply(catalog(transaction));
    } catch (RuntimeException failure) {
      transaction.close();
      throw failure;
    }
  }

  private Catalog catalog(Transaction transaction) {
    Catalog catalog = catalogs.open(transaction, engine.traits());
    curation.keepPromise(catalog);
    return catalog;
  }

  /** The turn to write, and its transaction. To close it without a commit undoes everything. */
  final class OpenWrite implements AutoCloseable {
    private final long start;
    private final Catalog catalog;
    private @Nullable Transaction transaction;

    private OpenWrite(boolean readsFolder) {
      turn.lock();
      try {
        pool.saveChanges();
        transaction = engine.write();
        start = System.nanoTime();
        catalog = catalogs.open(transaction, engine.traits());
        catalog.keepHistory(history);
        boolean isSettled = settledMark != 0 && settledMark == catalog.state().mark();
        settledMark = 0;
        if (readsFolder || !isSettled) {
          curation.keepPromise(catalog);
          curation.discardPromise();
        }
      } catch (RuntimeException | Error failure) {
        close();
        throw failure;
      }
    }

    Catalog catalog() {
      return catalog;
    }

    WriteStages updates() {
      return updates.allowing(lent == null ? new Leeway(Leeway.Kind.KEEPING, freshness) : lent);
    }

    /** Commits, and tells the pool and the listeners if that made a version. */
    Report commit(String command, Update update) {
      Cancellation.current().check();
      return Cancellation.ignoring(() -> commitAndTell(command, update));
    }

    @Override
    public void close() {
      try {
        endTransaction();
      } finally {
        turn.unlock();
      }
    }

    private Report commitAndTell(String command, Update update) {
      update.commit(command);
      Report report = update.report(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
      endTransaction();
      State state = update.state();
      boolean mayOweADecision = !state.programDigest().equals(catalog.state().programDigest());
      settledMark = mayOweADecision ? 0 : state.mark();
      if (update.isNewVersion()) {
        pool.committed(state);
        tell(report, settledMark != 0);
      }
      return report;
    }

    private void endTransaction() {
      Transaction open = transaction;
      transaction = null;
      if (open != null) {
        open.close();
      }
    }
  }

  private void tell(Report report, boolean isSettled) {
    if (listeners.isEmpty()) {
      return;
    }
    try (Transaction transaction = engine.read()) {
      Catalog catalog =
          isSettled ? catalogs.open(transaction, engine.traits()) : catalog(transaction);
      Snapshot snapshot = new Snapshot(catalog, catalog.program(), catalog.state());
      listeners.forEach(listener -> listener.committed(report, snapshot));
    }
  }
}
