package dev.consort.join;

import java.util.Collections;
import java.util.Comparator;

/** XJoin: flushes the largest part, and in a stall joins memory with disk. */
final class LargestPartPolicy implements Policy {
  private final PartitionStore store;

  LargestPartPolicy(PartitionStore store) {
    this.store = store;
  }

  @Override
  public void flush(int rows) {
    int target = store.rowsInMemory() - rows;
    while (store.rowsInMemory() > target) {
      PartitionSide largest =
          Collections.max(store.parts(), Comparator.comparingInt(part -> part.memory.count()));
      store.evict(largest, row -> true);
    }
  }

  @Override
  public boolean worksOn(DiskWork.Kind kind) {
    return kind == DiskWork.Kind.MEMORY_WITH_DISK;
  }
}
