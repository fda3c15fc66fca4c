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
import java.util.function.Consumer;
import java.util.function.Function;

/** The commands that read a project's folder and its sources. {@link Project} describes them. */
final class Loading {
  private final Path folder;
  private final Settings settings;
  private final Store store;
  private final TableSources tables;

  /** All that one command does between opening the catalog and committing. */
  @FunctionalInterface
  interface Stages {
    Update run(Updates updates, Catalog catalog, TableReading sources);
  }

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
    return load("sync", options, syncing(options));
  }

  Report refresh(WriteOptions options) {
    return load(
        "refresh",
        options,
        (updates, catalog, sources) ->
            Updates.sync(updates.begin(catalog, options), folder, sources));
  }

  Plan plan(WriteOptions options) {
    return tables.previewing(
        sources ->
            store.reading(
                catalog ->
                    Updates.plan(
                        new Updates().begin(catalog, text(catalog), options), folder, sources)));
  }

  void rehearse(Stages stages, Consumer<String> statements, BiConsumer<Plan, Snapshot> inspection) {
    Function<TableReading, Update> rehearsal =
        sources -> {
          Function<Catalog, Update> run =
              catalog -> {
                catalog.transaction().trace(statements);
                Update update = stages.run(new Updates(), catalog, sources);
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

  Stages syncing(WriteOptions options) {
    return (updates, catalog, sources) ->
        Updates.sync(updates.begin(catalog, text(catalog), options), folder, sources);
  }

  /** A write that reads the sources. It starts again if a table source has to be prepared first. */
  Report load(String command, WriteOptions options, Stages stages) {
    Function<TableReading, Report> attempt =
        sources -> {
          try (Store.OpenWrite write = store.begin()) {
            return write.commit(command, stages.run(write.updates(), write.catalog(), sources));
          }
        };
    return store.inTurn(() -> store.replanning(() -> tables.writing(options, attempt)));
  }
}
