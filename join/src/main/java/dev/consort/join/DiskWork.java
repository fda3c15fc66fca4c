package dev.consort.join;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pays debts while the inputs are stalled. A partition offers three tasks: either side's memory
 * with the other's disk, and disk with disk, which is taken one direction and one block at a time.
 * Each can stop after any row, and leaves a cursor from which to go on.
 */
final class DiskWork {
  enum Kind {
    MEMORY_WITH_DISK,
    DISK_WITH_DISK,
    /** Looks up doubtful rows among the witnesses. {@link UnmatchedRows} alone asks for this. */
    DOUBTS_ON_DISK
  }

  /** The rows of one part that are to pay. */
  record Task(Kind kind, PartitionSide debtors) {}

  /** What starting a task costs, as a number of bytes read. */
  private static final int START_COST = 4096;

  private final PartitionStore store;
  private final Matcher matcher;
  private final Pacer pacer;
  private final int blockRows;
  private final long blockBytes;

  DiskWork(PartitionStore store, Matcher matcher, Pacer pacer, int blockRows, long blockBytes) {
    this.store = store;
    this.matcher = matcher;
    this.pacer = pacer;
    this.blockRows = blockRows;
    this.blockBytes = blockBytes;
  }

  /** The task that promises the most results per byte read, or null if there is none. */
  @Nullable Task best(Predicate<Kind> allowed) {
    Task best = null;
    double bestRate = -1;
    for (Kind kind : List.of(Kind.MEMORY_WITH_DISK, Kind.DISK_WITH_DISK)) {
      if (allowed.test(kind)) {
        for (PartitionSide part : store.parts()) {
          double rate = kind == Kind.MEMORY_WITH_DISK ? memoryRate(part) : diskRate(part);
          if (rate > bestRate) {
            best = new Task(kind, part);
            bestRate = rate;
          }
        }
      }
    }
    return best;
  }

  /** Whether memory can take the block that a task would load. */
  boolean hasRoomFor(Task task) {
    Debts debts = task.kind == Kind.DOUBTS_ON_DISK ? task.debtors.doubts : task.debtors.diskDebts;
    return task.kind == Kind.MEMORY_WITH_DISK
        || store.hasRoomFor(Math.min(debts.rows, blockRows), Math.min(debts.footprint, blockBytes));
  }

  void run(Task task) {
    PartitionSide part = task.debtors;
    if (task.kind == Kind.MEMORY_WITH_DISK) {
      Debts debts = part.memoryDebts;
      store.payFromMemory(part, pay(part, part.memory, debts.from, debts.to));
    } else if (task.kind == Kind.DISK_WITH_DISK) {
      payBlock(part);
    } else {
      decideBlock(part);
    }
  }

  private static double memoryRate(PartitionSide part) {
    Debts debts = part.memoryDebts;
    return debts.rows == 0 ? -1 : debts.expectedResults / (START_COST + debts.to - debts.from);
  }

  private double diskRate(PartitionSide part) {
    Debts debts = part.diskDebts;
    if (debts.rows == 0) {
      return -1;
    }
    double blocks =
        Math.max(
            1, Math.max((double) debts.rows / blockRows, (double) debts.footprint / blockBytes));
    long toScan = debts.to - Math.max(debts.from, part.blockCursor);
    double results = debts.expectedResults / blocks * toScan / (debts.to - debts.from);
    return results / (START_COST + (part.disk.size() - part.settled) / blocks + toScan);
  }

  private void payBlock(PartitionSide part) {
    var block = new RowTable();
    var debts = new Debts();
    SpillFile.Scan scan =
        part.disk.scan(part.settled, part.hasInterruptedBlock() ? part.blockEnd : part.disk.size());
    while (block.count() < blockRows && block.footprint() < blockBytes && scan.next()) {
      if (scan.row().owes()) {
        block.add(scan.row());
        debts.add(scan.row(), 0);
      }
      if (!pacer.step()) {
        return;
      }
    }
    long reached = pay(part, block, Math.max(debts.from, part.blockCursor), debts.to);
    if (reached < debts.to) {
      part.blockEnd = scan.following();
      part.blockCursor = reached;
    } else {
      part.settled = scan.following();
      part.blockCursor = 0;
      debts.expectedResults = part.diskDebts.expectedResults * debts.rows / part.diskDebts.rows;
      part.diskDebts.subtract(debts);
    }
  }

  /** If input comes meanwhile, this block is begun again in a later stall. */
  private void decideBlock(PartitionSide part) {
    PartitionSide witnesses = store.opposite(part);
    var block = new RowTable();
    var decided = new Debts();
    SpillFile.Scan scan = part.disk.scan(part.certain, part.disk.size());
    while (block.count() < blockRows && block.footprint() < blockBytes && scan.next()) {
      if (scan.row().is(JoinRow.DOUBTFUL)) {
        decided.add(scan.row(), 0);
        if (!Matcher.hasPartner(scan.row(), witnesses.memory)) {
          block.add(scan.row());
        }
      }
      if (!pacer.step()) {
        return;
      }
    }
    for (SpillFile.Scan others = witnesses.disk.scan(0, witnesses.disk.size());
        block.count() > 0 && others.next(); ) {
      Matcher.witness(others.row(), block);
      if (!pacer.step()) {
        return;
      }
    }
    part.certain = scan.following();
    part.doubts.subtract(decided);
    matcher.giveDoubtful(part.side, block);
  }

  /** Compares debtors with a stretch of the opposite file, and says how far it came. */
  private long pay(PartitionSide part, RowTable debtors, long from, long to) {
    SpillFile.Scan scan = store.opposite(part).disk.scan(from, to);
    Side side = part.side.other();
    while (scan.next()) {
      matcher.matchDebtors(side, scan.row(), scan.position(), debtors);
      if (!pacer.step()) {
        break;
      }
    }
    return scan.following();
  }
}
