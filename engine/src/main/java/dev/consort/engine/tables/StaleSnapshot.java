package dev.consort.engine.tables;

/** A table was truncated, rewritten or replaced after the snapshot, which cannot see its rows. */
public final class StaleSnapshot extends RuntimeException {
  private static final long serialVersionUID = 1;

  StaleSnapshot(String table) {
    super(table + " keeps being truncated, replaced or consumed by others while it is read");
  }
}
