package dev.consort.engine.memory.rows;

import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Puts right, for one reader, the tallies that have been overwritten since its version. */
public final class OldTallies {
  private final Map<Integer, Long> byRow = new HashMap<>();
  private Recounts seen;

  public OldTallies(Recounts last) {
    this.seen = last;
  }

  /** Call it after reading the tallies, since a record is published before its rows are changed. */
  public synchronized void restore(int[] rows, long[] tallies, int count) {
    catchUp();
    for (int at = 0; at < count && !byRow.isEmpty(); at++) {
      tallies[at] = byRow.getOrDefault(rows[at], tallies[at]);
    }
  }

  /** Likewise, gives each row of a range whose tally has been overwritten, with the old one. */
  synchronized void forEach(int first, int end, BiConsumer<Integer, Long> restoring) {
    catchUp();
    for (int row = first; row < end && !byRow.isEmpty(); row++) {
      Long tally = byRow.get(row);
      if (tally != null) {
        restoring.accept(row, tally);
      }
    }
  }

  private void catchUp() {
    VarHandle.loadLoadFence();
    for (Recounts later : seen.later()) {
      for (int at = 0; at < later.rows.length; at++) {
        byRow.putIfAbsent(later.rows[at], later.before[at]);
      }
      seen = later;
    }
  }
}
