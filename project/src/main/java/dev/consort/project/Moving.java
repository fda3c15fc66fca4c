package dev.consort.project;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.exchange.Publisher;
import dev.consort.project.folder.Settings;
import dev.consort.project.history.HistoryTables;
import dev.consort.project.sync.Relocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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

  /** The tables that are no node's, and that a move or a backup must take along. */
  static Map<String, List<Type>> otherTables(Catalog catalog) {
    Map<String, List<Type>> tables = new TreeMap<>(Publisher.copies(catalog));
    tables.putAll(HistoryTables.all(catalog));
    return tables;
  }

  private Report copy(Catalog old, Store other, WriteOptions options) {

    return other.writing(
        empty -> {
          Relocation move = new Relocation(old, StoredTables.of(old), empty, options);
          move.handOverCaptures(settings);
          otherTables(old).forEach(move::copyTable);
          move.build();
          requireUnchanged(old);
          return move.commit("move");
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
