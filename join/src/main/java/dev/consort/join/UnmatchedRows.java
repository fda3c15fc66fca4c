package dev.consort.join;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that match nothing, once the other input has ended.
 *
 * <p>A row of a side that is kept is <em>doubtful</em> until it meets a partner or is given out. In
 * memory that mark is exact, so a row that owes nothing is given at once. On disk it cannot be
 * changed, so the doubtful rows there are looked up once more among all the other side's rows, the
 * <em>witnesses</em>.
 */
final class UnmatchedRows {
  private final JoinKind kind;
  private final PartitionStore store;
  private final Matcher matcher;
  private final Pacer pacer;

  /** Rows without a key that came before the other input had begun, and so before its columns. */
  private final SpillFile early;

  private final Set<Side> begun = EnumSet.noneOf(Side.class);

  UnmatchedRows(
      JoinKind kind, PartitionStore store, SpillSpace space, Matcher matcher, Pacer pacer) {
    this.kind = kind;
    this.store = store;
    this.matcher = matcher;
    this.pacer = pacer;
    early = new SpillFile(space);
  }

  /** Marks the rows of a batch that has arrived, and gives those that have no key. */
  void receive(Batch batch) {
    Side side = batch.side;
    if (kind == JoinKind.INNER) {
      return;
    }
    if (begun.add(side)) {
      for (SpillFile.Scan scan = early.scan(0, early.size()); scan.next(); pacer.step()) {
        matcher.giveUnmatched(side.other(), scan.row());
      }
    }
    for (JoinRow row = batch.keyless.cursor(); kind.keeps(side) && row.next(); ) {
      if (begun.contains(side.other())) {
        matcher.giveUnmatched(side, row);
      } else {
        early.append(row);
      }
    }
    for (JoinRow row = batch.rows.cursor(); row.next(); ) {
      // A right row of a band is entered twice, so its mirror image alone can stand for it.
      boolean asksAboutRight = !row.hasBound() || row.is(JoinRow.MIRRORED);
      boolean keepsLeft = kind.keeps(Side.LEFT) && !row.is(JoinRow.MIRRORED);
      boolean keepsRight = kind.keeps(Side.RIGHT) && asksAboutRight;
      row.mark(side.choose(keepsLeft, keepsRight) ? JoinRow.DOUBTFUL : 0);
      row.mark(side.choose(keepsRight, keepsLeft) ? JoinRow.WITNESS : 0);
      row.mark(kind == JoinKind.ANTI || row.is(JoinRow.MIRRORED) ? JoinRow.UNPAIRED : 0);
    }
  }

  /** Gives a row that is not on disk, if nothing can match it any longer. */
  void giveIfCertain(Side side, JoinRow row) {
    if (row.is(JoinRow.DOUBTFUL) && !row.owes() && store.hasEnded(side.other())) {
      matcher.giveUnmatched(side, row);
    }
  }

  /** Likewise for all of a part's memory. */
  void sweep(PartitionSide part) {
    for (JoinRow row = part.memory.cursor(); isSettling(part) && row.next(); pacer.step()) {
      giveIfCertain(part.side, row);
    }
  }

  /** Work for a stall that may show rows to be unmatched, whatever the algorithm would choose. */
  DiskWork.@Nullable Task task() {
    for (PartitionSide part : store.parts()) {
      if (isSettling(part) && part.memoryDebts.rows > 0) {
        return new DiskWork.Task(DiskWork.Kind.MEMORY_WITH_DISK, part);
      }
      if (isSettling(part) && part.doubts.rows > 0) {
        return new DiskWork.Task(DiskWork.Kind.DOUBTS_ON_DISK, part);
      }
    }
    return null;
  }

  private boolean isSettling(PartitionSide part) {
    return kind.keeps(part.side) && store.hasEnded(part.side.other());
  }
}
