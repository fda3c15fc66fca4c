package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.Lookup;

/**
 * The values by which an atom's rows are looked up.
 *
 * @param strict for each, whether a null matches nothing
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record KeyFormulas(VectorFormula[] formulas, boolean[] strict) {
  long[][] of(RegisterBatch batch) {
    long[][] keys = new long[formulas.length][];
    for (int key = 0; key < keys.length; key++) {
      keys[key] = formulas[key].of(batch);
    }
    return keys;
  }

  /** Finds the newest row, dead or alive, that each of a batch's keys matches. */
  void find(Lookup lookup, long[][] keys, RegisterBatch batch, int[] found) {
    lookup.find(keys, batch.size, found, batch.probes);
    for (int key = 0; key < keys.length; key++) {
      long[] vector = keys[key];
      for (int at = 0; strict[key] && at < batch.size; at++) {
        found[at] = vector[at] == ValueDictionary.NULL ? HashIndex.NONE : found[at];
      }
    }
  }
}
