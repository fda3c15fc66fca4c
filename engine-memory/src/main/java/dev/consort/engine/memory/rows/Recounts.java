package dev.consort.engine.memory.rows;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tallies that some rows had before they were overwritten. Each of a store's records leads to
 * the next, so a version that holds one can take back all that came after it, and the collector
 * frees those that no version needs.
 */
public final class Recounts {
  final int[] rows;
  final long[] before;
  final long[] after;
  volatile @Nullable Recounts next;

  Recounts(int[] rows) {
    this.rows = rows;
    this.before = new long[rows.length];
    this.after = new long[rows.length];
  }

  static Recounts none() {
    return new Recounts(new int[0]);
  }

  /** The records after this one, oldest first. */
  List<Recounts> later() {
    List<Recounts> later = new ArrayList<>();
    for (Recounts each = next; each != null; each = each.next) {
      later.add(each);
    }
    return later;
  }
}
