package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.exchange.Publisher;
import dev.consort.project.folder.Settings;
import dev.consort.project.history.HistoryTables;
import dev.consort.project.sync.Relocation;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Copies a project from its database to another. {@link Project#moveTo} describes it. */
record Moving(Path folder, Settings settings, Store store) {
  Report to(Settings target, WriteOptions options) {
    if (target.namesDatabaseOf(settings)) {
      throw Problem.of(Problem.Category.SETTINGS, "the project is already in that database")
          .exception();
    }
    store.reading(Catalog::requireVersion);
    try (Store.Turn unused = store.takeTurn();
        Store other = new Store(folder, target)) {
      return other.replanning(() -> store.reading(old -> copy(old, other, options)));
    }
  }

  private Report copy(Catalog old, Store other, WriteOptions options) {
    long start = System.nanoTime();
    return other.writing(
        empty -> {
          Relocation move = new Relocation(old, empty.transaction(), empty.traits(), options);
          move.handOverCaptures(settings);
          Publisher.copies(old).forEach(move::copyTable);
          HistoryTables.all(old).forEach(move::copyTable);
          move.build();
          requireUnchanged(old);
          return move.commit(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        });
  }

  /** A server lets other processes write meanwhile, and the copy would lack what they wrote. */
  private void requireUnchanged(Catalog old) {
    if (!store
        .reading(now -> now.transaction().entries(""))
        .equals(old.transaction().entries(""))) {
      throw Problem.of(
              Problem.Category.BUSY,
              "another command wrote to the project while it was being copied")
          .withHelp("stop all that writes to it, and move it again")
          .exception();
    }
  }
}
