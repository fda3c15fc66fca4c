package dev.consort.join;

/** One side's rows of one hash partition: some in memory, the rest on disk. */
final class PartitionSide {
  final Side side;
  final int partition;
  final RowTable memory = new RowTable();
  final Debts memoryDebts = new Debts();
  final SpillFile disk;
  final Debts diskDebts = new Debts();

  /** Rows on disk before this position have paid their debts, whatever their headers say. */
  long settled;

  /** If beyond {@link #settled}, the end of a block of rows whose payment was interrupted. */
  long blockEnd;

  /** How far in the opposite file that block had come. */
  long blockCursor;

  /** The doubtful rows on disk from {@link #certain} on. Those before it have been decided. */
  final Debts doubts = new Debts();

  long certain;

  PartitionSide(Side side, int partition, SpillSpace space) {
    this.side = side;
    this.partition = partition;
    disk = new SpillFile(space);
  }

  boolean hasInterruptedBlock() {
    return blockEnd > settled;
  }
}
