package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Traits;
import dev.consort.project.status.Leeway;
import dev.consort.project.sync.Downloads;
import dev.consort.project.sync.SourceAccess;
import dev.consort.project.sync.TableReading;
import java.nio.file.Path;

/** What one command keeps from attempt to attempt. Each attempt has a transaction of its own. */
final class Retries implements AutoCloseable {
  private final Store store;
  private final Downloads downloads = new Downloads();
  private final Leeway leeway;
  private Traits traits;

  /** For a command that brings everything up to date, or fails. */
  Retries(Store store) {
    this(store, store.leeway(Leeway.Kind.WHOLE, source -> true));
  }

  Retries(Store store, Leeway leeway) {
    this.leeway = leeway;
    this.store = store;
    this.traits = store.traits();
  }

  Leeway leeway() {
    return leeway;
  }

  SourceAccess access(Path folder, TableReading tables) {
    return new SourceAccess(folder, downloads, tables);
  }

  /**
   * Returns if another attempt can succeed: a URL had to be fetched first, the failure has made the
   * engine ask for other plans, or the leeway lets it go round the fault. Call it with no
   * transaction open.
   */
  void mendOrThrow(RuntimeException failure) {
    Traits before = traits;
    traits = store.traits();
    boolean isReplanned = failure instanceof ConsortException && !traits.equals(before);
    if (!downloads.fetchAfter(failure)
        && !isReplanned
        && !(failure instanceof ConsortException && leeway.mends())) {
      throw failure;
    }
  }

  @Override
  public void close() {
    downloads.close();
  }
}
