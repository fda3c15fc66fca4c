package dev.consort.formats;

import java.util.Arrays;

/**
 * Where each cell of one record starts and ends, without its quotes. It is used again and again.
 */
final class CellSpans {
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int count;

  int count() {
    return count;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  boolean isQuoted(int cell) {
    return quoted[cell];
  }

  void clear() {
    count = 0;
  }

  void add(int start, int end, boolean isQuoted) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, count * 2);
      ends = Arrays.copyOf(ends, count * 2);
      quoted = Arrays.copyOf(quoted, count * 2);
    }
    starts[count] = start;
    ends[count] = end;
    quoted[count++] = isQuoted;
  }
}
