package dev.consort.join;

/**
 * Brings into the cache what joining a batch will read. Met one by one, these misses are most of a
 * large join's time; in short loops of independent reads the processor overlaps them.
 */
final class Prefetcher {
  /** So many rows at a time, or the first would have left the cache before they are joined. */
  static final int WINDOW = 128;

  private static final int CACHE_LINE = 64;

  private final PartitionStore store;
  private final int[] hashes = new int[WINDOW];
  private final int[] matches = new int[WINDOW];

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
    touchSlots(side.other(), count);
    touchMatches(side.other(), count);
    if (!store.hasEnded(side.other())) {
      touchSlots(side, count);
    }
    return count;
  }

  private void touchSlots(Side side, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      read += store.partOf(side, hashes[i]).memory.firstSlot(hashes[i]);
    }
    sum += read;
  }

  private void touchMatches(Side side, int count) {
    for (int i = 0; i < count; i++) {
      matches[i] = store.partOf(side, hashes[i]).memory.likelyMatch(hashes[i]);
    }
    long read = 0;
    for (int i = 0; i < count; i++) {
      if (matches[i] != JoinRow.NONE) {
        byte[] bytes = store.partOf(side, hashes[i]).memory.view().bytes();
        read += bytes[matches[i]] + bytes[Math.min(matches[i] + CACHE_LINE, bytes.length - 1)];
      }
    }
    sum += read;
  }
}
