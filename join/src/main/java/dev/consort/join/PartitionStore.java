package dev.consort.join;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The rows of both sides, in memory and on disk, with what each still owes.
 *
 * <p>The top bits of a key's hash choose its partition, which is the unit of disk work. More of
 * them choose its bucket, the far finer unit of statistics: a partition mixes so many keys that it
 * hides their skew.
 */
final class PartitionStore {
  private static final int MAX_PARTITION_BITS = 6;
  private static final int MIN_BUCKET_BITS = 10;
  private static final int MAX_BUCKET_BITS = 17;

  /** Memory has at least two to this power of rows per partition, so that writes are not tiny. */
  private static final int PARTITION_ROW_BITS = 4;

  private final JoinOptions options;
  private final int partitionBits;
  private final int bucketBits;
  private final PartitionSide[] parts;
  private final Set<Side> ended = EnumSet.noneOf(Side.class);

  /** By side and bucket. A float stops counting at 16 million, where an int would wrap. */
  private final float[][] rowsOnDisk;

  private int rows;
  private long footprint;

  PartitionStore(JoinOptions options, SpillSpace space) {
    this.options = options;
    int memoryBits = Integer.SIZE - Integer.numberOfLeadingZeros(options.memoryRows());
    partitionBits = Math.max(0, Math.min(memoryBits - PARTITION_ROW_BITS, MAX_PARTITION_BITS));
    bucketBits = Math.max(MIN_BUCKET_BITS, Math.min(memoryBits, MAX_BUCKET_BITS));
    rowsOnDisk = new float[2][buckets()];
    parts = new PartitionSide[2 << partitionBits];
    Arrays.setAll(parts, i -> new PartitionSide(i % 2 == 0 ? Side.LEFT : Side.RIGHT, i / 2, space));
  }

  List<PartitionSide> parts() {
    return Arrays.asList(parts);
  }

  PartitionSide partOf(Side side, int hash) {
    return part(side, (int) (Integer.toUnsignedLong(hash) >>> (32 - partitionBits)));
  }

  PartitionSide opposite(PartitionSide part) {
    return part(part.side.other(), part.partition);
  }

  int buckets() {
    return 1 << bucketBits;
  }

  int bucketOf(JoinRow row) {
    return row.hash() >>> (32 - bucketBits);
  }

  int rowsInMemory() {
    return rows;
  }

  void end(Side side) {
    ended.add(side);
  }

  boolean hasEnded(Side side) {
    return ended.contains(side);
  }

  /** Gives an arriving row its debt: all of the opposite file, unless no row there can match. */
  void charge(PartitionSide part, JoinRow row) {
    long size = opposite(part).disk.size();
    // A row arrives with no debt, and writing to it would take its line from the reader's core.
    if (size > 0
        && (!row.is(JoinRow.UNPAIRED) || row.is(JoinRow.DOUBTFUL))
        && candidatesOnDisk(part, row) > 0) {
      row.setDebt(0, size);
    }
  }

  /** Whether a row can still be part of a result that has not been given. */
  boolean isNeeded(PartitionSide part, JoinRow row) {
    if (row.is(JoinRow.UNPAIRED) && !row.is(JoinRow.DOUBTFUL | JoinRow.WITNESS)) {
      return false;
    }
    return row.owes()
        || !hasEnded(part.side.other())
        || (row.is(JoinRow.WITNESS)
            && opposite(part).doubts.rows > 0
            && candidatesOnDisk(part, row) > 0);
  }

  boolean hasRoomFor(long moreRows, long moreBytes) {
    return rows == 0
        || (rows + moreRows <= options.memoryRows()
            && footprint + moreBytes <= options.memoryBytes());
  }

  void add(PartitionSide part, JoinRow row) {
    part.memory.add(row);
    note(part, row, part.memoryDebts);
    rows++;
    footprint += RowTable.footprint(row);
  }

  /** Moves rows to disk. Of the rows with one key, the choice must take the oldest first. */
  void evict(PartitionSide part, Predicate<JoinRow> chosen) {
    rows -= part.memory.count();
    footprint -= part.memory.footprint();
    var moved = new Debts();
    part.memory.removeIf(
        row -> {
          if (!chosen.test(row)) {
            return false;
          }
          note(part, row, moved);
          if (isNeeded(part, row)) {
            spill(part, row);
          }
          return true;
        });
    part.disk.flush();
    part.memoryDebts.subtract(moved);
    rows += part.memory.count();
    footprint += part.memory.footprint();
  }

  /** Records that a part's memory has been compared with the opposite file up to a position. */
  void payFromMemory(PartitionSide part, long position) {
    part.memoryDebts.clear();
    for (JoinRow row = part.memory.cursor(); row.next(); ) {
      row.setDebt(Math.max(row.owedFrom(), position), row.owedTo());
      note(part, row, part.memoryDebts);
    }
  }

  /** Frees memory, once its rows owe nothing and nothing more can arrive. Witnesses go to disk. */
  void clearMemory() {
    parts().stream()
        .filter(part -> opposite(part).doubts.rows > 0)
        .forEach(part -> evict(part, row -> true));
    parts().forEach(part -> part.memory.clear());
    rows = 0;
    footprint = 0;
  }

  private PartitionSide part(Side side, int partition) {
    return parts[2 * partition + index(side)];
  }

  private void spill(PartitionSide part, JoinRow row) {
    if (part.diskDebts.rows == 0) {
      part.settled = part.disk.size();
    }
    if (row.is(JoinRow.UNPAIRED)) {
      // It gives no pairs, and if it is doubtful it will be looked up among all witnesses.
      row.setDebt(0, 0);
    }
    if (row.is(JoinRow.DOUBTFUL)) {
      part.certain = part.doubts.rows == 0 ? part.disk.size() : part.certain;
      part.doubts.add(row, 0);
    }
    part.disk.append(row);
    note(part, row, part.diskDebts);
    rowsOnDisk[index(part.side)][bucketOf(row)]++;
  }

  private void note(PartitionSide part, JoinRow row, Debts debts) {
    if (row.owes()) {
      double share = (double) (row.owedTo() - row.owedFrom()) / opposite(part).disk.size();
      debts.add(row, share * candidatesOnDisk(part, row));
    }
  }

  private float candidatesOnDisk(PartitionSide part, JoinRow row) {
    return rowsOnDisk[index(part.side.other())][bucketOf(row)];
  }

  private static int index(Side side) {
    return side == Side.LEFT ? 0 : 1;
  }
}
