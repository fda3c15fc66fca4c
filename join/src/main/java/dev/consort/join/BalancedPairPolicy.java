package dev.consort.join;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Hash-merge join: flushes both sides of a partition together, and in a stall joins disk with disk.
 * Its adaptive choice prefers a pair that keeps memory evenly shared, has no small side, and is
 * large.
 */
final class BalancedPairPolicy implements Policy {
  private static final double TOLERATED_IMBALANCE = 0.2;

  private record Pair(PartitionSide left, PartitionSide right) {
    int total() {
      return left.memory.count() + right.memory.count();
    }

    int surplus() {
      return left.memory.count() - right.memory.count();
    }

    int smaller() {
      return Math.min(left.memory.count(), right.memory.count());
    }
  }

  private final PartitionStore store;
  private final List<Pair> pairs;

  BalancedPairPolicy(PartitionStore store) {
    this.store = store;
    pairs =
        store.parts().stream()
            .filter(part -> part.side == Side.LEFT)
            .map(part -> new Pair(part, store.opposite(part)))
            .toList();
  }

  @Override
  public void flush(int rows) {
    int target = store.rowsInMemory() - rows;
    while (store.rowsInMemory() > target) {
      Pair victim = choose();
      store.evict(victim.left, row -> true);
      store.evict(victim.right, row -> true);
    }
  }

  @Override
  public boolean worksOn(DiskWork.Kind kind) {
    return kind == DiskWork.Kind.DISK_WITH_DISK;
  }

  private Pair choose() {
    int surplus = pairs.stream().mapToInt(Pair::surplus).sum();
    double tolerance = TOLERATED_IMBALANCE * store.rowsInMemory();
    Predicate<Pair> noSmallSide =
        pair -> pair.smaller() >= store.rowsInMemory() / store.parts().size();
    List<Pair> candidates = prefer(pairs, pair -> pair.total() > 0);
    if (Math.abs(surplus) <= tolerance) {
      candidates = prefer(candidates, noSmallSide);
      candidates = prefer(candidates, pair -> Math.abs(surplus - pair.surplus()) <= tolerance);
    } else {
      candidates = prefer(candidates, pair -> Integer.signum(surplus) * pair.surplus() >= 0);
      candidates = prefer(candidates, noSmallSide);
    }
    return Collections.max(candidates, Comparator.comparingInt(Pair::total));
  }

  private static List<Pair> prefer(List<Pair> candidates, Predicate<Pair> wish) {
    List<Pair> preferred = candidates.stream().filter(wish).toList();
    return preferred.isEmpty() ? candidates : preferred;
  }
}
