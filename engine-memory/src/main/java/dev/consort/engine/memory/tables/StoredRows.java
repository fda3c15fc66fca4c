package dev.consort.engine.memory.tables;

import dev.consort.engine.memory.rows.Recounts;
import dev.consort.engine.memory.rows.RowStore;

/** What a table held when a version was committed: the first rows of a store. */
public record StoredRows(RowStore store, int size, int live, Recounts recounts) {
  public static StoredRows of(RowStore store) {
    return new StoredRows(store, store.size(), store.live(), store.recounts());
  }
}
