package dev.consort.engine.memory.rows;

/**
 * Lays a set's rows side by side if they share their first column. A recursion derives them in
 * rounds, far apart, and each would cost every later join a cache miss of its own.
 */
public final class Clustering {
  /** Fewer rows stay in the processor's cache wherever they lie. */
  private static final int FEWEST_ROWS = 1 << 15;

  private static final int SAMPLES = 256;
  private static final IndexKey FIRST = IndexKey.ofFirst(1);

  private Clustering() {}

  /** The same living rows in another store, or this one if that would gain little. */
  public static RowStore of(RowStore store, long stamp, Indexing indexing) {
    if (store.live() < FEWEST_ROWS || store.width() < 2 || !isScattered(store, stamp, indexing)) {
      return store;
    }
    int[] groups = new int[store.size()];
    int[] starts = new int[number(store, groups, indexing.probes()) + 1];
    for (int row = 0; row < groups.length; row++) {
      starts[groups[row] + 1] += store.diedAt(row) == 0 ? 1 : 0;
    }
    for (int group = 1; group < starts.length; group++) {
      starts[group] += starts[group - 1];
    }
    RowStore clustered = new RowStore(store.width());
    clustered.extend(store.live());
    for (int row = 0; row < groups.length; row++) {
      if (store.diedAt(row) == 0) {
        clustered.overwrite(starts[groups[row]]++, store, row, store.tally(row));
      }
    }
    clustered.indexes().inherit(store.indexes());
    return clustered;
  }

  private static boolean isScattered(RowStore store, long stamp, Indexing indexing) {
    int together = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      int row = (int) ((long) sample * (store.size() - 1) / SAMPLES);
      together += store.cell(row, 0) == store.cell(row + 1, 0) ? 1 : 0;
    }
    if (together > SAMPLES / 2
        || !Heap.hasRoomFor(2L * store.size() * store.stride() * Long.BYTES)) {
      return false;
    }
    double rowsPerKey =
        Fanout.sample(store, store.size(), store.live(), stamp, FIRST, indexing.dictionary())
            .rowsPerKey();
    return rowsPerKey >= 4 && rowsPerKey <= 64;
  }

  /** Fills in each row's group, and gives the number of groups. */
  private static int number(RowStore store, int[] groups, Probes probes) {
    RowStore keys = new RowStore(1);
    HashIndex index = keys.indexes().by(FIRST).index();
    long[][] wanted = {new long[Probes.VECTOR]};
    for (int first = 0; first < groups.length; first += Probes.VECTOR) {
      int count = Math.min(Probes.VECTOR, groups.length - first);
      for (int at = 0; at < count; at++) {
        wanted[0][at] = store.cell(first + at, 0);
      }
      System.arraycopy(index.findOrAppend(wanted, count, 1, probes), 0, groups, first, count);
    }
    return keys.size();
  }
}
