package dev.consort.join;

/** Where the algorithms differ. No choice made here can change which results are given. */
interface Policy {
  static Policy of(JoinOptions options, PartitionStore store) {
    return switch (options.algorithm()) {
      case RPJ -> new RatePolicy(store, options.memoryRows());
      case XJOIN -> new LargestPartPolicy(store);
      case HMJ -> new BalancedPairPolicy(store);
    };
  }

  default void observe(Side side, PackedRows arrivals) {}

  /** Moves at least this many rows out of memory, which holds that many. */
  void flush(int rows);

  /** Whether to do work of this kind while the inputs are stalled. */
  boolean worksOn(DiskWork.Kind kind);
}
