package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.checkouts.CheckoutGuard;
import dev.consort.project.folder.Settings;
import dev.consort.project.status.Leeway;
import dev.consort.project.status.StallProblems;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ExternalSources;
import dev.consort.project.sync.FullReading;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.SourceAccess;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.UndeclaredColumns;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import dev.consort.rules.Rules;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The commands that read a project's folder and its sources. {@link Project} describes them. */
final class SourceCommands {
  /** The one such command that keeps the stored program. */
  private static final String REFRESH = "refresh";

  private final Path folder;
  private final Settings settings;
  private final Store store;
  private final TableSources tables;
  private final CheckoutGuard checkout;

  /** All that one command does between opening the catalog and committing. */
  @FunctionalInterface
  interface Stages {
    Update run(WriteStages updates, Catalog catalog, SourceAccess sources);
  }

  SourceCommands(Path folder, Settings settings, Store store) {
    this.folder = folder;
    this.settings = settings;
    this.store = store;
    this.tables = store.tables(settings);
    this.checkout = new CheckoutGuard(folder, settings);
  }

  Program check(Consumer<String> notes) {
    ProgramText own = ProgramText.read(folder, settings);
    boolean readsPeers = !Rules.peersNamed(Compiler.ruleFiles(own.files())).isEmpty();
    Program program =
        Compiler.compile(
                readsPeers
                    ? store.reading(this::text)
                    : UndeclaredColumns.in(own, folder, settings))
            .program();
    Set<String> found = new LinkedHashSet<>();
    ExternalSources.check(folder, tables, program, found::add);
    found.forEach(notes);
    return program;
  }

  Report sync(WriteOptions options) {
    return load("sync", options, syncing(options));
  }

  Report syncAsPlanned(String digest, WriteOptions options) {
    return load(
        "sync",
        options,
        (updates, catalog, sources) -> {
          Update update = syncing(options).run(updates, catalog, sources);
          if (!update.planDigest().equals(digest)) {
            throw Problem.of(
                    Problem.Category.DATA_LOSS, "the plan has changed, so nothing was synced")
                .coded(Problem.Code.PLAN_CHANGED)
                .withHelp("read the new plan, and sync again")
                .exception();
          }
          return update;
        });
  }

  Report refresh(WriteOptions options) {
    return load(REFRESH, options, refreshing(options));
  }

  static Stages refreshing(WriteOptions options) {
    return (updates, catalog, sources) ->
        WriteStages.sync(updates.beginOrRebuild(catalog, options), sources);
  }

  /** A refresh of some sources that stalls what fails, as {@link Following} describes. */
  Report follow(Predicate<Relation> sources, WriteOptions options, Stages stages) {
    return follow(REFRESH, sources, options, stages);
  }

  /** The same for stages that may edit the program. */
  Report followSync(Predicate<Relation> sources, WriteOptions options, Stages stages) {
    return follow("sync", sources, options, stages);
  }

  private Report follow(
      String command, Predicate<Relation> sources, WriteOptions options, Stages stages) {
    Leeway leeway = store.leeway(Leeway.Kind.STALLING, sources);
    try {
      return load(command, options, stages, new Retries(store, leeway));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      try {
        store.writing(
            later -> {
              leeway.holdBack(later, StallProblems.of(failure));
              return later;
            });
      } catch (RuntimeException unreachable) {
        failure.addSuppressed(unreachable);
      }
      throw failure;
    }
  }

  Report refreshInFull(WriteOptions options) {
    return load(
        REFRESH,
        options,
        (updates, catalog, sources) ->
            FullReading.refresh(updates.beginOrRebuild(catalog, options), sources));
  }

  boolean verifySources(BiConsumer<Relation, Change> differences) {
    return preview(
        sources ->
            store.reading(
                catalog ->
                    FullReading.compare(
                        new WriteStages().begin(catalog, WriteOptions.DEFAULT),
                        sources,
                        differences)));
  }

  Plan plan(WriteOptions options) {
    return preview(sources -> estimate(options, sources));
  }

  void uninstall(Consumer<String> removed) {
    try (Store.Turn unused = store.takeTurn()) {
      boolean isSynced = store.reading(catalog -> catalog.state().version() > 0);
      tables.uninstall(
          isSynced ? Program.EMPTY : Compiler.compile(store.reading(this::text)).program(),
          removed);
    }
  }

  /** Asks the databases what their slots hold, unless a follower keeps that up to date. */
  void measureSlots(Catalog catalog) {
    if (store.followed().isEmpty()) {
      tables.heldWal(catalog).forEach(store.freshness()::holdsWal);
    }
  }

  /** Reads the sources, and writes nothing. */
  private <T> T preview(Function<SourceAccess, T> work) {
    try (Retries retries = new Retries(store)) {
      while (true) {
        // A follower's stream has one reader at a time.
        try (Store.Turn unused = store.followed().isEmpty() ? null : store.takeTurn()) {
          return tables.previewing(reading -> work.apply(retries.access(folder, reading)));
        } catch (RuntimeException failure) {
          retries.mendOrThrow(failure);
        }
      }
    }
  }

  /**
   * A write that reads the sources. It starts again if a URL or a table has to be prepared first.
   */
  Report load(String command, WriteOptions options, Stages stages) {
    return load(command, options, stages, new Retries(store));
  }

  private Report load(String command, WriteOptions options, Stages stages, Retries retries) {
    try (retries) {
      while (true) {
        try {
          return store.attempt(
              retries.leeway(),
              () ->
                  tables.writing(
                      options,
                      reading -> commit(command, stages, retries.access(folder, reading))));
        } catch (RuntimeException failure) {
          retries.mendOrThrow(failure);
        }
      }
    }
  }

  /** The same, undone once it has been inspected. */
  Update rehearse(
      Stages stages, Consumer<String> statements, BiConsumer<Plan, Snapshot> inspection) {
    try (Retries retries = new Retries(store)) {
      Stages allowed =
          (updates, catalog, sources) ->
              stages.run(updates.allowing(retries.leeway()), catalog, sources);
      while (true) {
        try (Store.Turn unused = store.takeTurn()) {
          return tables.previewing(
              reading -> inspect(allowed, retries.access(folder, reading), statements, inspection));
        } catch (RuntimeException failure) {
          retries.mendOrThrow(failure);
        }
      }
    }
  }

  /** The folder's program, unless it would undo the work of another checkout. */
  ProgramText textToSync(Catalog catalog, WriteOptions options) {
    ProgramText text = text(catalog);
    if (!options.overwrite()) {
      checkout.check(catalog, text);
    }
    return text;
  }

  ProgramText text(Catalog catalog) {
    return UndeclaredColumns.in(ProgramText.read(folder, settings), folder, settings)
        .withPeers(catalog.pulled());
  }

  Stages syncing(WriteOptions options) {
    return (updates, catalog, sources) ->
        WriteStages.sync(updates.begin(catalog, textToSync(catalog, options), options), sources);
  }

  private Report commit(String command, Stages stages, SourceAccess sources) {
    try (Store.OpenWrite write =
        command.equals(REFRESH) ? store.beginUnderStoredProgram() : store.begin()) {
      Update update = stages.run(write.updates(), write.catalog(), sources);
      return command.equals(REFRESH)
          ? write.commit(command, update)
          : checkout.committing(write.catalog(), true, () -> write.commit(command, update));
    }
  }

  private Plan estimate(WriteOptions options, SourceAccess sources) {
    return store.reading(
        catalog ->
            WriteStages.plan(
                new WriteStages().begin(catalog, textToSync(catalog, options), options), sources));
  }

  private Update inspect(
      Stages stages,
      SourceAccess sources,
      Consumer<String> statements,
      BiConsumer<Plan, Snapshot> inspection) {
    Function<Catalog, Update> run =
        catalog -> {
          catalog.transaction().trace(statements);
          Update update = stages.run(new WriteStages(), catalog, sources);
          catalog.transaction().trace(statement -> {});
          inspection.accept(update.plan(), new Snapshot(catalog, update.program(), update.state()));
          return update;
        };
    // A first sync is rehearsed in a reader's own tables, so that it leaves no database behind.
    return store.reading(catalog -> catalog.state().version() == 0)
        ? store.reading(run)
        : store.writing(run);
  }
}
