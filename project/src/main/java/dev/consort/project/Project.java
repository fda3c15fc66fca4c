package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.provenance.StoreDerivations;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.pool.CachedResult;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ExternalSources;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.TableReading;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.Updates;
import dev.consort.rules.Rules;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
  private final TableSources tables;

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
    this.tables = store.tables(settings);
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
    return new Project(folder, edited, store);
  }

  public Path folder() {
    return folder;
  }

  public Settings settings() {
    return settings;
  }

  /** Compiles the folder and reads its sources' files and tables, changing nothing. */
  public Program check() {
    ProgramText own = ProgramText.read(folder, settings);
    boolean readsPeers = !Rules.peersNamed(Compiler.ruleFiles(own.files())).isEmpty();
    Program program = Compiler.compile(readsPeers ? store.reading(this::text) : own).program();
    ExternalSources.check(folder, tables, program);
    return program;
  }

  public Report sync() {
    return sync(WriteOptions.DEFAULT);
  }

  /** Brings the database in line with the folder: its data, rules and views. */
  public Report sync(WriteOptions options) {
    return load("sync", options, syncing(options, Update.Mode.RUN));
  }

  /** Reloads the sources, under the program as last synced. */
  public Report refresh(WriteOptions options) {
    return load(
        "refresh",
        options,
        (catalog, sources) -> Updates.refreshing(catalog, folder, sources, options));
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
    return store.write(
        command,
        catalog -> Updates.changing(catalog, options, kept -> changes.forEachOrdered(kept::add)));
  }

  /**
   * For changes that can be read again. If a recursion then runs out of memory, it is tried once
   * more in a way that can spill to disk.
   */
  public Report apply(String command, Supplier<Stream<Change>> changes, WriteOptions options) {
    return store.replanning(() -> apply(command, changes.get(), options));
  }

  /** Takes the database for writing, for a process that will apply many callers' changes. */
  public GroupCommit groupCommit() {
    return new GroupCommit(store);
  }

  /** Deletes every row that a pattern matches. A pattern that matches none is an error. */
  public Report delete(List<RowPattern> patterns, WriteOptions options) {
    return store.replanning(
        () ->
            store.write(
                "delete",
                catalog ->
                    Updates.changing(catalog, options, kept -> kept.deleteMatching(patterns))));
  }

  public Report decide(Decision... decisions) {
    return decide(List.of(decisions), WriteOptions.DEFAULT);
  }

  /**
   * Records decisions in {@code curation.dl}, each in place of any earlier one on its row, and
   * applies them. Other edits of the folder and its data wait for the next sync.
   */
  public Report decide(List<Decision> decisions, WriteOptions options) {
    String command =
        decisions.stream()
            .map(decision -> decision.verdict().name().toLowerCase(Locale.ROOT))
            .distinct()
            .collect(Collectors.joining(", "));
    return store.inTurn(
        () -> {
          Report report =
              store.replanning(
                  () -> store.write(command, catalog -> deciding(catalog, decisions, options)));
          // Opening the catalog brings the file in step with it.
          snapshot().close();
          return report;
        });
  }

  /** What {@link #sync} would do. Sources' changes are counted, and the rest are estimated. */
  public Plan plan(WriteOptions options) {
    return tables.previewing(
        sources ->
            store.reading(
                catalog -> syncing(options, Update.Mode.ESTIMATE).apply(catalog, sources).plan()));
  }

  /**
   * Runs {@link #sync} and undoes it.
   *
   * @param statements is given each statement that it takes
   * @param inspection is given what was done, and the version that would have been committed
   */
  public void rehearse(
      WriteOptions options, Consumer<String> statements, BiConsumer<Plan, Snapshot> inspection) {
    rehearse(syncing(options, Update.Mode.RUN), statements, inspection);
  }

  void rehearse(
      BiFunction<Catalog, TableReading, Update> work,
      Consumer<String> statements,
      BiConsumer<Plan, Snapshot> inspection) {
    Function<TableReading, Update> rehearsal =
        sources -> {
          Function<Catalog, Update> run =
              catalog -> {
                catalog.transaction().trace(statements);
                Update update = work.apply(catalog, sources);
                catalog.transaction().trace(statement -> {});
                inspection.accept(
                    update.plan(), new Snapshot(catalog, update.program(), update.state()));
                return update;
              };
          return version() == 0 ? store.reading(run) : store.writing(run);
        };
    store.inTurn(() -> store.replanning(() -> tables.previewing(rehearsal)));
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
          Update update = Updates.rebuilding(catalog);
          new Snapshot(catalog, update.program(), update.state()).diff(differences);
          return !update.changesRows();
        };
    return store.replanning(() -> store.reading(compare));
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
    return store.reading(catalog -> catalog.requireSynced().program());
  }

  /** As {@link #program}, for a caller who is about to write: the database opens only once. */
  public Program programToChange() {
    store.expectWrite();
    return program();
  }

  /** Publishing and pulling. */
  public Peers peers() {
    return new Peers(this, store);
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

  ProgramText text(Catalog catalog) {
    return ProgramText.read(folder, settings).withPeers(catalog.pulled());
  }

  private BiFunction<Catalog, TableReading, Update> syncing(
      WriteOptions options, Update.Mode mode) {
    return (catalog, sources) ->
        Updates.syncing(catalog, folder, sources, text(catalog), options, mode);
  }

  private Update deciding(Catalog catalog, List<Decision> decisions, WriteOptions options) {
    CurationFile curation = store.curation();
    ProgramText text =
        new ProgramText(
            catalog.program().governance().self(),
            curation.decided(catalog, settings, decisions),
            StoreDerivations.isIn(catalog.program()),
            catalog.pulled());
    Update update = curation.trying(() -> Updates.deciding(catalog, text, options));
    curation.promise(text.digest(), update.program(), decisions);
    return update;
  }

  /** A write that reads the sources. It starts again if a table source has to be prepared first. */
  Report load(
      String command, WriteOptions options, BiFunction<Catalog, TableReading, Update> work) {
    Function<TableReading, Report> write =
        sources -> store.write(command, catalog -> work.apply(catalog, sources));
    return store.inTurn(() -> store.replanning(() -> tables.writing(options, write)));
  }
}
