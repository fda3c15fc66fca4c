package dev.consort.engine.memory.rows;

import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;

/** Puts right, for one reader, the tallies that have been overwritten since its version. */
public final class OldTallies {
  private final Map<Integer, Long> byRow = new HashMap<>();
  private Recounts seen;

  public OldTallies(Recounts last) {
    this.seen = last;
  }

  /** Call it after reading the tallies, since a record is published before its rows are changed. */
  public synchronized void restore(int[] rows, long[] tallies, int count) {
    VarHandle.loadLoadFence();
    for (Recounts later : seen.later()) {
      for (int at = 0; at < later.rows.length; at++) {
        byRow.putIfAbsent(later.rows[at], later.before[at]);
      }
      seen = later;
    }
    for (int at = 0; at < count && !byRow.isEmpty(); at++) {
      tallies[at] = byRow.getOrDefault(rows[at], tallies[at]);
    }
  }
}
