package dev.consort.engine.memory.rows;

/** What bringing an index up to date takes, all of it one thread's. */
public interface Indexing {
  ValueDictionary dictionary();

  /** No reader is left that could see a row which died by this stamp. */
  long horizon();

  Probes probes();
}
