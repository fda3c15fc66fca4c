package dev.consort.project;

import dev.consort.project.catalog.Catalog;
import dev.consort.project.status.StatusView;
import dev.consort.project.sync.KeptChanges;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to run transactions of several statements on a project, as the SQL port does. It is
 * for Consort's own modules, and may change in any release.
 */
public final class Transactions {
  private final Store store;

  Transactions(Store store) {
    this.store = store;
  }

  /** The latest version. The caller closes its transaction. */
  public Catalog read() {
    return store.beginReading();
  }

  /** The rows of the view {@code consort_status} at a version. */
  public List<@Nullable Object[]> status(Catalog catalog) {
    return StatusView.rows(catalog, store.freshness());
  }

  /** Runs work while this process's other writers wait. */
  public void alone(Runnable work) {
    try (Store.Turn unused = store.takeTurn()) {
      work.run();
    }
  }

  /**
   * Applies changes to kept sources as one version.
   *
   * @param check is first given the version that they would change, and may throw
   */
  public void commit(String author, Consumer<Catalog> check, Supplier<Stream<Change>> changes) {
    WriteOptions options = WriteOptions.DEFAULT.by(author);
    store.attempting(
        () -> {
          try (Store.OpenWrite write = store.beginChange()) {
            check.accept(write.catalog());
            KeptChanges kept = new KeptChanges(write.updates().begin(write.catalog(), options));
            changes.get().forEachOrdered(kept::add);
            return write.commit("sql", kept.derive());
          }
        });
  }
}
