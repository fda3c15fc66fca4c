package dev.consort.engine;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Traits;

/** A database that holds one project. Its failures are {@link ConsortException}s. */
public interface Engine extends AutoCloseable {
  /** They change after a failure that plans of another kind can avoid. */
  Traits traits();

  /** Begins the one transaction that may change the project. */
  Transaction write();

  /**
   * Begins a transaction that sees one committed version and changes nothing. Whatever tables it
   * computes are its own, and hide stored ones of the same name. So are its changes to stored
   * tables, which should cost no copy. It may run beside a writer.
   */
  Transaction read();

  /**
   * Rewrites its files, so that they hold no row that has been deleted. No write may be under way.
   */
  void scrub();

  /** Says that a write will follow the next reads, for an engine that must be opened for it. */
  default void expectWrite() {}

  @Override
  void close();
}
