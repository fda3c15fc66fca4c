package dev.consort.project;

import dev.consort.algebra.program.Program;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ExternalSources;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.TableReading;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.Updates;
import dev.consort.rules.Rules;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** The commands that read a project's folder and its sources. {@link Project} describes them. */
final class Loading {
  private final Path folder;
  private final Settings settings;
  private final Store store;
  private final TableSources tables;

  Loading(Path folder, Settings settings, Store store) {
    this.folder = folder;
    this.settings = settings;
    this.store = store;
    this.tables = store.tables(settings);
  }

  Program check() {
    ProgramText own = ProgramText.read(folder, settings);
    boolean readsPeers = !Rules.peersNamed(Compiler.ruleFiles(own.files())).isEmpty();
    Program program = Compiler.compile(readsPeers ? store.reading(this::text) : own).program();
    ExternalSources.check(folder, tables, program);
    return program;
  }

  Report sync(WriteOptions options) {
    return load("sync", options, syncing(options, Update.Mode.RUN));
  }

  Report refresh(WriteOptions options) {
    return load(
        "refresh",
        options,
        (catalog, sources) -> Updates.refreshing(catalog, folder, sources, options));
  }

  Plan plan(WriteOptions options) {
    return tables.previewing(
        sources ->
            store.reading(
                catalog -> syncing(options, Update.Mode.ESTIMATE).apply(catalog, sources).plan()));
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
          return store.reading(catalog -> catalog.state().version() == 0)
              ? store.reading(run)
              : store.writing(run);
        };
    store.inTurn(() -> store.replanning(() -> tables.previewing(rehearsal)));
  }

  ProgramText text(Catalog catalog) {
    return ProgramText.read(folder, settings).withPeers(catalog.pulled());
  }

  BiFunction<Catalog, TableReading, Update> syncing(WriteOptions options, Update.Mode mode) {
    return (catalog, sources) ->
        Updates.syncing(catalog, folder, sources, text(catalog), options, mode);
  }

  /** A write that reads the sources. It starts again if a table source has to be prepared first. */
  Report load(
      String command, WriteOptions options, BiFunction<Catalog, TableReading, Update> work) {
    Function<TableReading, Report> write =
        sources -> store.write(command, catalog -> work.apply(catalog, sources));
    return store.inTurn(() -> store.replanning(() -> tables.writing(options, write)));
  }
}
