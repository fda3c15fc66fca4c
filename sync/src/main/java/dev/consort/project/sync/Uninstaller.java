package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.tables.Capture;
import dev.consort.project.sources.TableSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Removes all that a project has put beside users' tables. */
record Uninstaller(TableDatabases databases, Installer installer, Engine engine) {
  void run(Program declared, Consumer<String> removed) {
    Set<Installed> all = new LinkedHashSet<>();
    try (Transaction transaction = engine.read()) {
      all.addAll(Installed.all(transaction));
    }
    Set<Installed> recorded = Set.copyOf(all);
    all.addAll(namedBy(declared));
    Set<Problem> problems = new LinkedHashSet<>();
    for (Installed installed : all) {
      try {
        installer.remove(installed).forEach(removed);
        removeSchema(installed, removed);
        if (recorded.contains(installed)) {
          forget(installed);
        }
      } catch (ConsortException failure) {
        problems.add(
            failure
                .problems()
                .get(0)
                .withNote("what the project put into that database is still there"));
      }
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(List.copyOf(problems));
    }
  }

  /** Names follow from the project's place, so they are found even if its database was deleted. */
  private List<Installed> namedBy(Program declared) {
    List<Installed> found = new ArrayList<>();
    for (TableSource source : TableSource.of(declared)) {
      if (source.hasTriggers()) {
        found.add(databases.newCapture(source));
      } else if (source.isReplicated()) {
        found.add(databases.newSlot(TableSource.replicatedIn(declared, source.database())));
      }
    }
    return found;
  }

  private void removeSchema(Installed installed, Consumer<String> removed) {
    if (installed instanceof InstalledCapture capture && !capture.database().isEmpty()) {
      PostgresUrl url = databases.url(capture);
      var wasThere = new AtomicBoolean();
      SourceDatabase.altering(
          url, database -> wasThere.set(Capture.removeSchema(database, capture.name())));
      if (wasThere.get()) {
        removed.accept("the schema " + capture.name().schema() + " from " + url);
      }
    }
  }

  private void forget(Installed installed) {
    try (Transaction transaction = engine.write()) {
      installed.forget(transaction);
      transaction.commit();
    }
  }
}
