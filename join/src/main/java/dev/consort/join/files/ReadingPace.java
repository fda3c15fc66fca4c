package dev.consort.join.files;

import dev.consort.join.Side;
import java.util.EnumMap;
import java.util.Map;

/**
 * Lets the smaller of two local files run ahead. Once it has ended, the larger one's rows need not
 * be stored, which is most of a join's work. Both begin together, so the first rows come as soon.
 */
final class ReadingPace {
  /** No pipe or download has this much at hand, so holding one back cannot stall the other. */
  private static final long LEAST_LOCAL_BYTES = 4 << 20;

  private static final int FIRST_BATCHES = 8;
  private static final int BATCHES_AHEAD = 16;

  /** A row takes a few times its bytes in memory, and running ahead is of use only if all fit. */
  private static final int GROWTH_IN_MEMORY = 4;

  private final long memoryBytes;
  private final Map<Side, Long> sizes = new EnumMap<>(Side.class);
  private final Map<Side, Long> batches = new EnumMap<>(Side.class);
  private boolean hasOneEnded;

  ReadingPace(long memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  /** Says how much of an input can be read without waiting. */
  synchronized void opened(Side side, long bytesAtHand) {
    sizes.put(side, bytesAtHand);
  }

  /** Counts a batch, and waits if that puts its side ahead of its turn. */
  synchronized void sent(Side side) throws InterruptedException {
    long count = batches.merge(side, 1L, Long::sum);
    if (count % BATCHES_AHEAD == 0) {
      notifyAll();
    }
    while (follows(side)
        && count > FIRST_BATCHES + batches.getOrDefault(side.other(), 0L) / BATCHES_AHEAD) {
      wait();
    }
  }

  synchronized void ended() {
    hasOneEnded = true;
    notifyAll();
  }

  private boolean follows(Side side) {
    long left = sizes.getOrDefault(Side.LEFT, 0L);
    long right = sizes.getOrDefault(Side.RIGHT, 0L);
    long smaller = Math.min(left, right);
    return !hasOneEnded
        && side == (left > right ? Side.LEFT : Side.RIGHT)
        && smaller >= LEAST_LOCAL_BYTES
        && smaller <= memoryBytes / GROWTH_IN_MEMORY;
  }
}
