package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.folder.Settings;
import dev.consort.project.pool.CachedResult;
import dev.consort.project.status.StatusReader;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.KeptChanges;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A folder of rules and views, and the database that holds their results.
 *
 * <p>Each write commits whole, or throws a {@link ConsortException} and changes nothing. Writes
 * from several threads take turns, and snapshots may be read beside them.
 */
public final class Project implements AutoCloseable {
  private final Path folder;
  private final Settings settings;
  private final Store store;
  private final SourceCommands loading;
  private final Following following;

  /** Hears of each version that this object commits, in order, on the writing thread. */
  @FunctionalInterface
  public interface Listener {
    /** The snapshot is of the version just committed, and is closed on return. */
    void committed(Report report, Snapshot snapshot);
  }

  private Project(Path folder, Settings settings, Store store) {
    this.folder = folder;
    this.settings = settings;
    this.store = store;
    this.loading = new SourceCommands(folder, settings, store);
    this.following = new Following(loading, store);
  }

  /** Opens a project with the settings of its {@code consort.toml} and the environment. */
  public static Project open(Path folder) {
    return open(folder, Settings.load(folder));
  }

  public static Project open(Path folder, Settings settings) {
    return new Project(folder, settings, new Store(folder, settings));
  }

  /**
   * The same open database under edited settings. Its address and its cache's size stay as they
   * were. To close either object closes both.
   */
  public Project withSettings(Settings edited) {
    store.keepHistory(edited.history());
    return new Project(folder, edited, store);
  }

  public Path folder() {
    return folder;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * The views, as an earlier release built them, that the next sync gives another meaning. It is
   * for a caller who is about to sync, and opens the database for writing.
   */
  public List<Problem> changedMeanings() {
    store.expectWrite();
    return store.reading(Compiler::changedMeanings);
  }

  /** Compiles the folder and reads its sources' files and tables, changing nothing. */
  public Program check() {
    return check(note -> {});
  }

  /** The same, and gives what is worth knowing but no error. */
  public Program check(Consumer<String> notes) {
    return loading.check(notes);
  }

  public Report sync() {
    return sync(WriteOptions.DEFAULT);
  }

  /** Brings the database in line with the folder: its data, rules and views. */
  public Report sync(WriteOptions options) {
    return loading.sync(options);
  }

  /** A sync that is refused unless its plan still has this {@link Plan#digest}. */
  public Report syncAsPlanned(String digest, WriteOptions options) {
    return loading.syncAsPlanned(digest, options);
  }

  /** Reloads the sources, under the program as last synced. */
  public Report refresh(WriteOptions options) {
    return loading.refresh(options);
  }

  /** A refresh that reads every file, URL and table whole, even those that seem unchanged. */
  public Report refreshInFull(WriteOptions options) {
    return loading.refreshInFull(options);
  }

  public Report apply(Change... changes) {
    return apply("apply", () -> Stream.of(changes), WriteOptions.DEFAULT);
  }

  /**
   * Applies changes to kept sources as one version, under the program as last synced. The stream
   * may be larger than memory. Deleting more copies of a row than there are is an error.
   */
  public Report apply(Stream<Change> changes, WriteOptions options) {
    return apply("apply", changes, options);
  }

  /** As {@link #apply(Stream, WriteOptions)}, with the command that the log is to name. */
  public Report apply(String command, Stream<Change> changes, WriteOptions options) {
    try (Store.OpenWrite write = store.beginChange()) {
      KeptChanges kept = new KeptChanges(write.updates().begin(write.catalog(), options));
      changes.forEachOrdered(kept::add);
      return write.commit(command, kept.derive());
    }
  }

  /**
   * For changes that can be read again. If a recursion then runs out of memory, it is tried once
   * more in a way that can spill to disk.
   */
  public Report apply(String command, Supplier<Stream<Change>> changes, WriteOptions options) {
    return store.attempting(() -> apply(command, changes.get(), options));
  }

  /** Takes the database for writing, for a process that will apply many callers' changes. */
  public GroupCommit groupCommit() {
    return groupCommit(WriteOptions.DEFAULT);
  }

  /** As {@link #groupCommit()}, with the options of each write that it makes. */
  public GroupCommit groupCommit(WriteOptions options) {
    return new GroupCommit(store, options);
  }

  /** Deletes every row that a pattern matches. A pattern that matches none is an error. */
  public Report delete(List<RowPattern> patterns, WriteOptions options) {
    return store.attempting(
        () -> {
          try (Store.OpenWrite write = store.beginChange()) {
            KeptChanges kept = new KeptChanges(write.updates().begin(write.catalog(), options));
            kept.deleteMatching(patterns);
            return write.commit("delete", kept.derive());
          }
        });
  }

  public Report decide(Decision... decisions) {
    return decide(List.of(decisions), WriteOptions.DEFAULT);
  }

  /**
   * Records decisions in {@code curation.dl}, each in place of any earlier one on its row or of an
   * accepted rival, and applies them. Other edits of the folder and its data wait for the next
   * sync.
   */
  public Report decide(List<Decision> decisions, WriteOptions options) {
    return curator().decide(Curator.command(decisions), decisions, options);
  }

  /** Decisions with a fuller report, and their previews. */
  public Curator curator() {
    return new Curator(folder, store, settings, decision -> true);
  }

  /** What {@link #sync} would do. Sources' changes are counted, and the rest are estimated. */
  public Plan plan(WriteOptions options) {
    return loading.plan(options);
  }

  /**
   * Runs {@link #sync} and undoes it.
   *
   * @param statements is given each statement that it takes
   * @param inspection is given what was done, and the version that would have been committed
   */
  public void rehearse(
      WriteOptions options, Consumer<String> statements, BiConsumer<Plan, Snapshot> inspection) {
    loading.rehearse(loading.syncing(options), statements, inspection);
  }

  /**
   * Rebuilds everything from the stored source rows, changing nothing.
   *
   * @param differences is given each change that the stored rows would need to be right
   * @return whether there was none
   */
  public boolean verify(BiConsumer<Relation, Change> differences) {
    Function<Catalog, Boolean> compare =
        catalog -> {
          Update update = WriteStages.compare(catalog);
          new Snapshot(catalog, update.program(), update.state()).diff(differences);
          return !update.changesSettledRows();
        };
    return store.replanning(() -> store.reading(compare));
  }

  /**
   * Reads every file, URL and table whole and compares it with the stored source rows, changing
   * nothing. A change that waits in a capture's log is no difference.
   *
   * @param differences is given each change that the stored rows would need to be right
   * @return whether there was none
   */
  public boolean verifySources(BiConsumer<Relation, Change> differences) {
    return loading.verifySources(differences);
  }

  /**
   * Copies the project to the database of other settings, which must hold none: its sources' rows,
   * log, receipts, captures and publication state. The copy is one version further on, and that
   * version changes no row. This database stays as it is, and this object stays with it.
   */
  public Report moveTo(Settings target, WriteOptions options) {
    return new Moving(folder, settings, store).to(target, options);
  }

  /**
   * Removes the triggers, logs, slots and publications that the project has put beside its sources'
   * tables. Its own rows stay, and a later sync or refresh installs all that again.
   *
   * @param removed is told of each thing that was there
   */
  public void uninstall(Consumer<String> removed) {
    loading.uninstall(removed);
  }

  /** The latest committed version, which stays as it is until the snapshot is closed. */
  public Snapshot snapshot() {
    return store.snapshot();
  }

  /**
   * Answers one SQL query over the latest version's sources, relations and views. It changes
   * nothing but the pool of earlier answers, and may run beside a write.
   */
  public Answer query(String sql) {
    return new Answer(store.pool().answer(new ProgramFile(Answer.FILE, sql)));
  }

  /** For Consort's own SQL port. */
  public Transactions transactions() {
    return new Transactions(store);
  }

  /** The results that earlier queries left for later ones. */
  public List<CachedResult> cache() {
    return store.pool().list();
  }

  public void clearCache() {
    store.pool().clear();
  }

  /** The latest committed version, or 0 before the first sync. */
  public long version() {
    return store.reading(catalog -> catalog.state().version());
  }

  /** The program as last synced. */
  public Program program() {
    return store.reading(catalog -> catalog.requireVersion().program());
  }

  /** As {@link #program}, for a caller who is about to write: the database opens only once. */
  public Program programToChange() {
    store.expectWrite();
    return program();
  }

  /** When each source was last read, and what is stalled. */
  public Status status() {
    return store.reading(
        catalog -> {
          loading.measureSlots(catalog);
          return StatusReader.status(catalog, store.freshness());
        });
  }

  /** The saved files that a sync would take in: those of the program, and those of its sources. */
  public List<String> waitingFiles() {
    return store.reading(catalog -> store.waitingFiles().in(folder, settings, catalog));
  }

  /** Saving the project as one file, and bringing it back. */
  public Backups backups() {
    return new Backups(folder, settings, store);
  }

  /** The writes of a server, which stall what fails and go on with the rest. */
  public Following following() {
    return following;
  }

  /** Publishing and pulling. */
  public Peers peers() {
    return new Peers(loading, store, folder, settings);
  }

  /** Earlier versions: reading, comparing, naming and undoing them. */
  public ProjectHistory history() {
    return new ProjectHistory(store, curator(), peers(), WriteOptions.DEFAULT);
  }

  public void listen(Listener listener) {
    store.listeners().add(listener);
  }

  public void stopListening(Listener listener) {
    store.listeners().remove(listener);
  }

  @Override
  public void close() {
    store.close();
  }
}
