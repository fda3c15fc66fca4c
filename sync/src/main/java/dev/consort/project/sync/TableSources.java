package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.StaleSnapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.TableSource;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs the commands that read table sources. Triggers come and go in brief transactions before and
 * after the command's own, so the application's writes never wait for a load.
 */
public final class TableSources {
  private static final int MOST_ATTEMPTS = 6;

  private final TableDatabases databases;
  private final Engine engine;
  private final Catalogs catalogs;

  public TableSources(Path folder, Settings settings, Engine engine, Catalogs catalogs) {
    this.databases = new TableDatabases(folder, settings);
    this.engine = engine;
    this.catalogs = catalogs;
  }

  /** Runs a command that commits nothing. It installs and consumes nothing either. */
  public <T> T previewing(Function<TableReading, T> command) {
    for (int attempt = 1; ; attempt++) {
      try (var reading = new TableReading(databases, false)) {
        return command.apply(reading);
      } catch (StaleSnapshot stale) {
        requireAttemptLeft(attempt, String.valueOf(stale.getMessage()));
      }
    }
  }

  /** Runs a command that commits. If it fails, the triggers made for it alone are removed. */
  public <T> T writing(WriteOptions options, Function<TableReading, T> command) {
    boolean hasInstalled = false;
    for (int attempt = 1; ; attempt++) {
      var reading = new TableReading(databases, true);
      T result;
      try {
        try (reading) {
          result = command.apply(reading);
        } catch (StaleSnapshot stale) {
          requireAttemptLeft(attempt, String.valueOf(stale.getMessage()));
          continue;
        } catch (TableReading.TriggersNeeded needed) {
          requireAttemptLeft(attempt, "a captured table or its triggers keep being altered");
          options.progress().accept("installing triggers");
          hasInstalled = true;
          install(reading.missing());
          continue;
        }
      } catch (RuntimeException failure) {
        if (hasInstalled) {
          undoInstalls(failure);
        }
        throw failure;
      }
      if (reading.leavesUnusedCaptures()) {
        removeAfterCommit(options.drop());
      }
      return result;
    }
  }

  /** Reads a whole table, and keeps nothing. */
  void check(TableSource source) {
    try (SourceDatabase database = databases.connect(source)) {
      SourceTable table = databases.open(database, source);
      if (source.isCaptured()) {
        Capture.inspect(table, databases.newCapture(source).name());
      }
      table.check();
    } catch (StaleSnapshot stale) {
      throw Problem.of(Problem.Category.BUSY, String.valueOf(stale.getMessage())).exception();
    }
  }

  private void install(Map<TableSource, InstalledCapture> missing) {
    try (Transaction transaction = engine.write()) {
      missing.values().forEach(capture -> capture.record(transaction));
      transaction.commit();
    }
    // This transaction only keeps other writers of the project from doing the same.
    try (Transaction transaction = engine.write()) {
      if (InstalledCapture.all(transaction).containsAll(missing.values())) {
        missing.forEach(this::install);
      }
    }
  }

  private void install(TableSource source, InstalledCapture wanted) {
    try {
      SourceDatabase.altering(
          databases.url(source),
          database -> {
            var capture = Capture.inspect(databases.open(database, source), databases.name(wanted));
            if (!capture.isInstalled()) {
              capture.install();
            }
          });
    } catch (StaleSnapshot replacedMeanwhile) {
      // The next attempt finds the triggers missing, and comes back.
    }
  }

  private void undoInstalls(RuntimeException cause) {
    try {
      removeUnused(Set.of());
    } catch (ConsortException leftForTheNextSync) {
      cause.addSuppressed(leftForTheNextSync);
    }
  }

  private void removeAfterCommit(Set<String> abandoned) {
    try {
      removeUnused(abandoned);
    } catch (ConsortException failure) {
      throw failure
          .problems()
          .get(0)
          .withNote("all else is committed, but a former source's triggers are not removed yet")
          .withHelp("run `consort sync` again")
          .exception();
    }
  }

  private void removeUnused(Set<String> abandoned) {
    try (Transaction transaction = engine.write()) {
      Program program = catalogs.open(transaction, engine.traits()).program();
      for (InstalledCapture capture : InstalledCapture.all(transaction)) {
        if (capture.isUnusedBy(program)) {
          remove(capture, abandoned.stream().anyMatch(capture::isOf));
          capture.forget(transaction);
        }
      }
      transaction.commit();
    }
  }

  private void remove(InstalledCapture capture, boolean mayAbandon) {
    try {
      SourceDatabase.altering(
          databases.url(capture), database -> Capture.remove(database, databases.name(capture)));
    } catch (ConsortException failure) {
      if (!mayAbandon) {
        throw failure;
      }
    }
  }

  private static void requireAttemptLeft(int attempt, String cause) {
    if (attempt == MOST_ATTEMPTS) {
      throw Problem.of(Problem.Category.BUSY, cause).withHelp("try again").exception();
    }
  }
}
