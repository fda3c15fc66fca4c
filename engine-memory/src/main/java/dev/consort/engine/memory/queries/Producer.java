package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.RowStore;

/** A compiled query. Rows that have no tally come with 1. */
@FunctionalInterface
public interface Producer {
  void run(RowSink sink);

  /** Its rows, of so many columns, in a new store. */
  default RowStore toStore(int width) {
    RowStore store = new RowStore(width);
    run(new Appender(store));
    return store;
  }
}
