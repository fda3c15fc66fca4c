package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import java.util.List;

/** Numbers the groups of some rows from 0, in the order in which they first come. */
final class GroupNumbers {
  private final int[] columns;
  private final RowStore keys;
  private final HashIndex index;
  private final Probes probes;

  /** Groups by some columns of the rows. */
  GroupNumbers(List<Integer> by, Probes probes) {
    this.columns = by.stream().mapToInt(Integer::intValue).toArray();
    this.keys = new RowStore(columns.length);
    this.index = keys.indexes().by(IndexKey.ofFirst(columns.length)).index();
    this.probes = probes;
  }

  /** Each row's group, in an array that the next lookup overwrites. */
  int[] of(long[][] rows, int count) {
    long[][] wanted = new long[columns.length][];
    for (int key = 0; key < wanted.length; key++) {
      wanted[key] = rows[columns[key]];
    }

    return index.findOrAppend(wanted, count, 1, probes);
  }
}
