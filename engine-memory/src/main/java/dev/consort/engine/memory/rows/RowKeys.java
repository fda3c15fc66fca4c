package dev.consort.engine.memory.rows;

import java.util.concurrent.ThreadLocalRandom;

/** The cells by which a {@link HashIndex} tells rows apart: their hashes and their equality. */
final class RowKeys {
  private final RowStore store;
  private final int[] columns;
  private long seed = ThreadLocalRandom.current().nextLong();

  RowKeys(RowStore store, int[] columns) {
    this.store = store;
    this.columns = columns;
  }

  int[] columns() {
    return columns;
  }

  boolean areWholeRows() {
    return columns.length == store.width();
  }

  /** Hashes the keys in some vectors. */
  long[] hash(long[][] wanted, int count, Probes probes) {
    long[] hashes = probes.hashes;
    for (int at = 0; at < count; at++) {
      long hash = seed;
      for (int key = 0; key < columns.length; key++) {
        hash = Hashing.mix(hash, wanted[key][at]);
      }
      hashes[at] = Hashing.finish(hash);
    }
    return hashes;
  }

  int hashOf(int row) {
    long[] page = store.page(row);
    int start = store.offset(row);
    long hash = seed;
    for (int column : columns) {
      hash = Hashing.mix(hash, page[start + column]);
    }
    return Hashing.finish(hash);
  }

  /** Reads both ends of some rows, only so that the processor fetches many at once. */
  void fetch(int[] rows, int count, Probes probes) {
    int last = store.stride() - 1;
    for (int at = 0; at < count; at++) {
      int row = Math.max(0, rows[at]);
      long[] page = store.page(row);
      probes.slots[at] = page[store.offset(row)] + page[store.offset(row) + last];
    }
  }

  boolean isKeyOf(int row, long[][] wanted, int at) {
    long[] page = store.page(row);
    int start = store.offset(row);
    long difference = 0;
    for (int key = 0; key < columns.length; key++) {
      difference |= page[start + columns[key]] ^ wanted[key][at];
    }
    return difference == 0;
  }

  boolean areEqual(int one, int other) {
    for (int column : columns) {
      if (store.cell(one, column) != store.cell(other, column)) {
        return false;
      }
    }
    return true;
  }

  /** The slot that has a wanted key, or the empty one where it would go. */
  int placeOf(HashSlots table, long[][] wanted, int at, int hash) {
    for (int place = table.home(hash); ; place = table.after(place)) {
      long slot = table.get(place);
      if (slot == 0
          || (HashSlots.hashIn(slot) == hash && isKeyOf(HashSlots.numberIn(slot), wanted, at))) {
        return place;
      }
    }
  }

  /** The same for a row's key. */
  int placeOf(HashSlots table, int row, int hash) {
    for (int place = table.home(hash); ; place = table.after(place)) {
      long slot = table.get(place);
      if (slot == 0
          || (HashSlots.hashIn(slot) == hash && areEqual(HashSlots.numberIn(slot), row))) {
        return place;
      }
    }
  }

  long seed() {
    return seed;
  }

  void restoreSeed(long saved) {
    seed = saved;
  }
}
