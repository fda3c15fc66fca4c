package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.evaluation.groups.Accumulator.Combinable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate of a frame that only moves forward, at a constant cost a row on average. Nothing is
 * subtracted, so floats do not drift. The frame is two parts: an older one, for which the aggregate
 * from each place to its end is kept, and a newer one that grows. Once the older part has left the
 * frame, the newer one takes its place.
 */
final class SlidingFrame {
  private final SortedPartition rows;
  private final Supplier<? extends Combinable> fresh;

  /** The older part's aggregates, from its last place backwards. */
  private final List<Combinable> older = new ArrayList<>();

  private Combinable newer;
  private int newerStart;
  private int newerEnd;

  SlidingFrame(SortedPartition rows, Supplier<? extends Combinable> fresh) {
    this.rows = rows;
    this.fresh = fresh;
    this.newer = fresh.get();
  }

  /** The result for the rows from one place up to another, which is not before it. */
  @Nullable Object result(int start, int end) {
    if (start > newerStart) {
      older.clear();
      for (int place = end - 1; place >= start; place--) {
        Combinable rest = fresh.get();
        rest.add(rows.row(place), 1);
        if (!older.isEmpty()) {
          rest.absorb(older.get(older.size() - 1));
        }
        older.add(rest);
      }
      newer = fresh.get();
      newerStart = end;
      newerEnd = end;
    }
    for (; newerEnd < end; newerEnd++) {
      newer.add(rows.row(newerEnd), 1);
    }
    if (start == newerStart) {
      return newer.result();
    }
    Combinable both = fresh.get();
    both.absorb(older.get(newerStart - 1 - start));
    both.absorb(newer);
    return both.result();
  }
}
