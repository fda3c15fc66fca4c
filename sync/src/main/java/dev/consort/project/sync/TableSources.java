package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SideSession;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.ReplicatedTable;
import dev.consort.engine.tables.Replication;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.StaleSnapshot;
import dev.consort.engine.tables.UnreadColumns;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.TableSource;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the commands that read table sources, again and again until all is in place for them. */
public final class TableSources {
  private static final int MOST_ATTEMPTS = 6;

  private final TableDatabases databases;
  private final FollowedDatabases followed;
  private final Engine engine;
  private final Catalogs catalogs;

  public TableSources(
      Path folder,
      Settings settings,
      Engine engine,
      Catalogs catalogs,
      FollowedDatabases followed) {
    this.databases = new TableDatabases(folder, settings);
    this.followed = followed;
    this.engine = engine;
    this.catalogs = catalogs;
  }

  /** Runs a command that commits nothing. It installs and consumes nothing either. */
  public <T> T previewing(Function<TableReading, T> command) {
    var lessons = new TableLessons();
    for (int attempt = 1; ; attempt++) {
      try (var reading = new TableReading(databases, followed, lessons, false)) {
        return command.apply(reading);
      } catch (StaleSnapshot | TableLessons.StartOver stale) {
        requireAttemptLeft(attempt, stale);
      } catch (UnreadColumns.MisfitFound learnt) {
        attempt--;
      }
    }
  }

  /** Runs a command that commits. If it fails, what was installed for it alone is removed. */
  public <T> T writing(WriteOptions options, Function<TableReading, T> command) {
    var lessons = new TableLessons();
    Installer installer = null;
    for (int attempt = 1; ; attempt++) {
      var reading = new TableReading(databases, followed, lessons, true);
      T result;
      try {
        try (reading) {
          result = command.apply(reading);
          reading.confirm();
        } catch (UnreadColumns.MisfitFound learnt) {
          attempt--;
          continue;
        } catch (StaleSnapshot | TableLessons.StartOver stale) {
          requireAttemptLeft(attempt, stale);
          if (!reading.needs().isEmpty()) {
            installer = installer == null ? newInstaller() : installer;
            installer.install(reading.needs(), lessons, options.progress());
          }
          continue;
        }
      } catch (RuntimeException failure) {
        if (installer != null) {
          undo(installer, failure);
        }
        throw failure;
      }
      if (reading.leavesUnused()) {
        removeAfterCommit(options.drop());
      }
      return result;
    }
  }

  /**
   * Removes all that the catalog has a note of, and all that a program would have installed under
   * the same names. It goes on past a database that cannot be reached, and then fails.
   *
   * @param removed is told of each thing that was there
   */
  public void uninstall(Program declared, Consumer<String> removed) {
    if (!followed.isEmpty()) {
      throw Problem.of(
              Problem.Category.BUSY,
              "this server follows the tables, and would install it all again")
          .withHelp("stop the server first")
          .exception();
    }
    new Uninstaller(databases, newInstaller(), engine).run(declared, removed);
  }

  /** Asks the databases how much log they keep for each replicated source. Some may not answer. */
  public Map<Relation, Long> heldWal(Catalog catalog) {
    Map<Relation, Long> held = new HashMap<>();
    for (InstalledSlot slot : InstalledSlot.all(catalog.transaction())) {
      try (var side = new SideSession(databases.url(slot))) {
        long bytes =
            new ReplicationSlot(side, slot.names().slot())
                .state()
                .map(ReplicationSlot.SlotState::heldBytes)
                .orElse(0L);
        slot.sourcesIn(catalog.program()).forEach(source -> held.put(source.relation(), bytes));
      } catch (ConsortException unreachable) {
        // The status then gives what was last known.
      }
    }
    return held;
  }

  /** Reads a whole table, and keeps nothing. */
  void check(TableSource source, Program program, Consumer<String> notes) {
    try (SourceDatabase database = databases.connect(source)) {
      SourceTable table = databases.open(database, source, UnreadColumns.NONE);
      if (source.isReplicated()) {
        checkReplication(table, source, program).missingGuard().ifPresent(notes);
      } else if (source.hasTriggers()) {
        Capture.inspect(table, databases.newCapture(source).name());
      }
      table.check();
    } catch (StaleSnapshot stale) {
      throw Problem.of(Problem.Category.BUSY, String.valueOf(stale.getMessage())).exception();
    }
  }

  private Replication checkReplication(SourceTable table, TableSource source, Program program) {
    Replication.Names names =
        databases.newSlot(TableSource.replicatedIn(program, source.database())).names();
    try (var side = new SideSession(databases.url(source))) {
      return Replication.inspect(
          names,
          List.of(ReplicatedTable.inspect(table)),
          new ReplicationSlot(side, names.slot()).state());
    }
  }

  private Installer newInstaller() {
    return new Installer(databases, followed, engine);
  }

  private void undo(Installer installer, RuntimeException cause) {
    try {
      installer.withdrawAdded(removeUnused(Set.of()));
    } catch (ConsortException leftForTheNextSync) {
      cause.addSuppressed(leftForTheNextSync);
    }
  }

  private void removeAfterCommit(Set<String> abandoned) {
    try {
      Program unused = removeUnused(abandoned);
    } catch (ConsortException failure) {
      throw failure
          .problems()
          .get(0)
          .withNote(
              "all else is committed, but a former source's triggers or slot are not removed yet")
          .withHelp("run `consort sync` again")
          .exception();
    }
  }

  /** Gives the stored program, by which it went. */
  private Program removeUnused(Set<String> abandoned) {
    try (Transaction transaction = engine.write()) {
      Program program = catalogs.open(transaction, engine.traits()).program();
      for (Installed installed : Installed.all(transaction)) {
        if (installed.isUnusedBy(program)) {
          remove(installed, abandoned.stream().anyMatch(installed::isOf));
          installed.forget(transaction);
        }
      }
      transaction.commit();
      return program;
    }
  }

  private void remove(Installed installed, boolean mayAbandon) {
    try {
      List<String> unused = newInstaller().remove(installed);
    } catch (ConsortException failure) {
      if (!mayAbandon) {
        throw failure;
      }
    }
  }

  private static void requireAttemptLeft(int attempt, RuntimeException cause) {
    if (attempt == MOST_ATTEMPTS) {
      throw Problem.of(Problem.Category.BUSY, String.valueOf(cause.getMessage()))
          .withHelp("try again")
          .exception();
    }
  }
}
