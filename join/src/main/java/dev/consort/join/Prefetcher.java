package dev.consort.join;

/**
 * Brings into the cache what joining a batch will read. Met one by one, these misses are most of a
 * large join's time; in short loops of independent reads the processor overlaps them.
 */
final class Prefetcher {
  /** So many rows at a time, or the first would have left the cache before they are joined. */
  static final int WINDOW = 128;

  private static final int CACHE_LINE = 64;
  private static final int ROWS_PER_KEY = 3;

  private final PartitionStore store;
  private final int[] hashes = new int[WINDOW];
  private final RowTable[] tables = new RowTable[WINDOW];
  private final int[] matches = new int[WINDOW];

  /** For each row of the window, the other side's newest row with its hash, until rows move. */
  private final int[] partners = new int[WINDOW];

  private boolean knowsPartners;

  /** Never read: it keeps the compiler from dropping the reads. */
  long sum;

  Prefetcher(PartitionStore store) {
    this.store = store;
  }

  /** Moves a cursor on by up to a window of rows, and says by how many. */
  int prefetch(Side side, JoinRow ahead) {
    int count = 0;
    while (count < WINDOW && ahead.next()) {
      hashes[count++] = ahead.hash();
    }
    if (!store.hasEnded(side.other())) {
      // Storing a row compares its key with that of the newest row which has its hash.
      touchSlots(side, count);
      touchMatches(count, 1);
    }
    touchSlots(side.other(), count);
    touchMatches(count, ROWS_PER_KEY);
    knowsPartners = true;
    return count;
  }

  /** The offset of the other side's newest row with the key of a row of the window. */
  int newest(int inWindow, JoinRow row, RowTable others) {
    return knowsPartners ? others.newest(row, partners[inWindow]) : others.newest(row);
  }

  /** Says that rows in memory are about to move. */
  void forget() {
    knowsPartners = false;
  }

  private void touchSlots(Side side, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      tables[i] = store.partOf(side, hashes[i]).memory;
      read += tables[i].firstSlot(hashes[i]);
    }
    sum += read;
  }

  /** In the tables whose slots were touched last: so many of the newest rows of each key. */
  private void touchMatches(int count, int rows) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      tables[found] = tables[i];
      partners[i] = tables[i].likelyMatch(hashes[i]);
      matches[found] = partners[i];
      found += isRow(matches[found]);
    }
    for (int age = 0; age < rows; age++) {
      found = touchRows(found);
    }
  }

  /** Leaves the next older rows in their place, and says how many there are. */
  private int touchRows(int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      byte[] bytes = tables[i].view().bytes();
      read += bytes[matches[i]] + bytes[Math.min(matches[i] + CACHE_LINE, bytes.length - 1)];
    }
    sum += read;
    int older = 0;
    for (int i = 0; i < count; i++) {
      JoinRow row = tables[i].view();
      row.moveTo(matches[i]);
      tables[older] = tables[i];
      matches[older] = row.older();
      older += isRow(matches[older]);
    }
    return older;
  }

  /** 1 or 0, without a branch, which would be guessed wrong half the time. */
  private static int isRow(int offset) {
    return ~offset >>> 31;
  }
}
