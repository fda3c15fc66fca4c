package dev.consort.engine.memory.rows;

/**
 * Puts many rows into a hash table on all cores. It first sorts them by the region of the table
 * that they belong to, so that each region is filled while it is in one core's cache.
 */
final class BulkInsertion {
  /** Fewer rows are inserted as quickly one by one. */
  static final int FEWEST = 1 << 15;

  private static final int REGION_BITS = 14;
  private static final int CHUNK = 1 << 15;

  /** What the table's index knows of rows. Several threads ask at once. */
  interface Keys {
    /** Whether a row is to be inserted. */
    boolean counts(int row);

    int hash(int row);

    boolean areEqual(int one, int other);

    /** Of two rows with one key, gives the one that the slot is to name. */
    int meet(int older, int newer);
  }

  private final HashSlots table;
  private final Keys keys;
  private final int regionBits;

  /** For each chunk of rows: their slots in order of region, and where each region's end. */
  private final long[][] slots;

  private final int[][] ends;

  private BulkInsertion(HashSlots table, Keys keys, int chunks) {
    this.table = table;
    this.keys = keys;
    this.regionBits = Math.max(1, table.bits() - REGION_BITS);
    this.slots = new long[chunks][];
    this.ends = new int[chunks][];
  }

  /** The table has room for all the rows from {@code first} up to {@code limit}. */
  static void insert(HashSlots table, Keys keys, int first, int limit) {
    int chunks = (limit - first + CHUNK - 1) / CHUNK;
    Heap.reserve((long) (limit - first) * Long.BYTES);
    BulkInsertion insertion = new BulkInsertion(table, keys, chunks);
    Cores.each(
        chunks,
        chunk -> {
          int start = first + chunk * CHUNK;
          insertion.sort(chunk, start, Math.min(limit, start + CHUNK));
        });
    IntList[] spilled = new IntList[1 << insertion.regionBits];
    Cores.each(spilled.length, region -> spilled[region] = insertion.fill(region));
    for (IntList rows : spilled) {
      for (int each = 0; each < rows.size(); each++) {
        int row = rows.get(each);
        table.countAdded(insertion.place(keys.hash(row), row, -1) == Placed.NEW ? 1 : 0);
      }
    }
  }

  private void sort(int chunk, int first, int end) {
    long[] unsorted = new long[end - first];
    int[] next = new int[(1 << regionBits) + 1];
    int count = 0;
    for (int row = first; row < end; row++) {
      if (keys.counts(row)) {
        unsorted[count] = HashSlots.slotOf(keys.hash(row), row);
        next[regionOf(unsorted[count++]) + 1]++;
      }
    }
    for (int region = 1; region < next.length; region++) {
      next[region] += next[region - 1];
    }
    long[] sorted = new long[count];
    for (int each = 0; each < count; each++) {
      sorted[next[regionOf(unsorted[each])]++] = unsorted[each];
    }
    slots[chunk] = sorted;
    ends[chunk] = next;
  }

  private int regionOf(long slot) {
    return (int) (slot >>> (Long.SIZE - regionBits));
  }

  /** Gives the rows that ran past the region's end, where another thread may be at work. */
  private IntList fill(int region) {
    IntList spilled = new IntList();
    int last = ((region + 1) << (table.bits() - regionBits)) - 1;
    int added = 0;
    for (int chunk = 0; chunk < slots.length; chunk++) {
      added +=
          fill(
              slots[chunk],
              region == 0 ? 0 : ends[chunk][region - 1],
              ends[chunk][region],
              last,
              spilled);
    }
    table.countAdded(added);
    return spilled;
  }

  private int fill(long[] sorted, int first, int end, int last, IntList spilled) {
    int added = 0;
    for (int each = first; each < end; each++) {
      int row = HashSlots.numberIn(sorted[each]);
      Placed placed = place(HashSlots.hashIn(sorted[each]), row, last);
      added += placed == Placed.NEW ? 1 : 0;
      if (placed == Placed.NOWHERE) {
        spilled.add(row);
      }
    }
    return added;
  }

  private enum Placed {
    NEW,
    WITH_ITS_KEY,
    NOWHERE
  }

  private Placed place(int hash, int row, int last) {
    for (int place = table.home(hash); ; place = table.after(place)) {
      long slot = table.get(place);
      if (slot == 0) {
        table.replace(place, hash, row);
        return Placed.NEW;
      }
      if (HashSlots.hashIn(slot) == hash && keys.areEqual(HashSlots.numberIn(slot), row)) {
        table.replace(place, hash, keys.meet(HashSlots.numberIn(slot), row));
        return Placed.WITH_ITS_KEY;
      }
      if (place == last) {
        return Placed.NOWHERE;
      }
    }
  }
}
