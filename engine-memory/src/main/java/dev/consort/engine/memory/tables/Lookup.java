package dev.consort.engine.memory.tables;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.Probes;

/**
 * One index in which to look for a table's rows.
 *
 * @param limit the rows from this one on are not the reader's to see
 * @param isShared whether the writer may be adding to it meanwhile
 */
public record Lookup(HashIndex index, int limit, boolean isShared) {
  public void find(long[][] keys, int count, int[] found, Probes probes) {
    if (isShared) {
      index.findBefore(limit, keys, count, found, probes);
    } else {
      index.find(keys, count, found, probes);
    }
  }
}
