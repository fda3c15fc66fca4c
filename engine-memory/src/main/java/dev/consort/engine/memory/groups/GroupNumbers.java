package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.Representatives;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the groups of some rows from 0, in the order in which they first come. */
final class GroupNumbers {
  private final int[] columns;
  private final RowStore keys;
  private final HashIndex index;
  private final Probes probes;
  private final @Nullable Representatives representatives;

  /** Groups by some columns of rows that have these codings. */
  GroupNumbers(List<Integer> by, Coding[] codings, ValueDictionary dictionary, Probes probes) {
    this.columns = new int[by.size()];
    Coding[] own = new Coding[by.size()];
    for (int key = 0; key < own.length; key++) {
      columns[key] = by.get(key);
      own[key] = codings[columns[key]];
    }
    this.keys = new RowStore(columns.length);
    this.index = keys.indexes().by(IndexKey.ofFirst(columns.length)).index();
    this.probes = probes;
    this.representatives = Representatives.of(own, dictionary);
  }

  /** Each row's group, in an array that the next lookup overwrites. */
  int[] of(long[][] rows, int count) {
    long[][] wanted = new long[columns.length][];
    for (int key = 0; key < wanted.length; key++) {
      wanted[key] = rows[columns[key]];
    }
    if (representatives != null) {
      wanted = representatives.replace(wanted, count);
    }
    return index.findOrAppend(wanted, count, 1, probes);
  }
}
