package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Traits;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.catalog.State;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.pool.Pool;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.Update;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** A project's open database: its transactions, its writers' turns, and who hears of a commit. */
final class Store implements AutoCloseable {
  private final Path folder;
  private final Engine engine;
  private final CurationFile curation;
  private final Pool pool;
  private final Catalogs catalogs = new Catalogs();
  private final List<Project.Listener> listeners = new CopyOnWriteArrayList<>();

  /** Fair, so that a stream of small writes cannot keep a sync waiting. */
  private final Lock turn = new ReentrantLock(true);

  Store(Path folder, Settings settings) {
    this.folder = folder;
    this.curation = new CurationFile(folder);
    this.pool = new Pool(settings.cacheSize(), () -> open(Catalog::requireSynced));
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

  Pool pool() {
    return pool;
  }

  List<Project.Listener> listeners() {
    return listeners;
  }

  TableSources tables(Settings settings) {
    return new TableSources(folder, settings, engine, catalogs);
  }

  void expectWrite() {
    engine.expectWrite();
  }

  Snapshot snapshot() {
    return open(catalog -> new Snapshot(catalog, catalog.program(), catalog.state()));
  }

  <T> T reading(Function<Catalog, T> work) {
    try (Transaction transaction = engine.read()) {
      return work.apply(catalog(transaction));
    }
  }

  /** For work that commits entries of the catalog, or nothing, but no version. */
  <T> T writing(Function<Catalog, T> work) {
    return inTurn(
        () -> {
          try (Transaction transaction = engine.write()) {
            return work.apply(catalog(transaction));
          }
        });
  }

  /** Commits an update, and tells the listeners if that made a version. */
  Report write(String command, Function<Catalog, Update> work) {
    return inTurn(() -> commit(command, work));
  }

  /** Keeps this process's other writers out. */
  <T> T inTurn(Supplier<T> work) {
    turn.lock();
    try {
      return work.get();
    } finally {
      turn.unlock();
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

  private Report commit(String command, Function<Catalog, Update> work) {
    Report report;
    boolean isNewVersion;
    State state;
    pool.saveChanges();
    try (Transaction transaction = engine.write()) {
      long start = System.nanoTime();
      Catalog catalog = catalog(transaction);
      curation.discardPromise();
      Update update = work.apply(catalog);
      isNewVersion = update.isNewVersion();
      update.commit(command);
      state = update.state();
      report =
          new Report(
              state.version(),
              Duration.ofNanos(System.nanoTime() - start).toMillis(),
              update.relations(),
              update.openConflicts());
    }
    if (isNewVersion) {
      pool.committed(state);
    }
    if (isNewVersion && !listeners.isEmpty()) {
      try (Snapshot snapshot = snapshot()) {
        listeners.forEach(listener -> listener.committed(report, snapshot));
      }
    }
    return report;
  }
}
