package dev.consort.join;

import java.util.List;
import java.util.stream.Stream;

/**
 * Pays the debts left on disk once both inputs have ended and all of memory is free. Debtors that
 * do not fit are split by hash, so that the work stays near linear; those that share one key cannot
 * be, and go a memory's worth at a time. Doubtful rows are decided in the same way, as if each owed
 * the whole opposite file.
 */
final class FinalPass {
  private static final int WAYS = 16;
  private static final int MAX_DEPTH = 8;

  /** A split reads and writes every row, and then it must be read again. */
  private static final int SPLIT_COST = 3;

  /**
   * Debtors, and the creditors with which they owe comparisons, each from a position to the end of
   * a file. Below depth 0 the creditors are copies, whose own debts are of no use here: that field
   * holds their original position instead.
   */
  private record Job(
      SpillFile debtors,
      long debtorsFrom,
      Debts debts,
      SpillFile creditors,
      int depth,
      boolean ofDoubts) {
    boolean isDebtor(JoinRow row) {
      return ofDoubts ? row.is(JoinRow.DOUBTFUL) : row.owes();
    }

    long bytes() {
      return debts.footprint + creditors.size();
    }

    SpillFile.Scan scanDebtors() {
      return debtors.scan(debtorsFrom, debtors.size());
    }

    SpillFile.Scan scanCreditors(Debts owed) {
      return depth == 0 && !ofDoubts
          ? creditors.scan(owed.from, owed.to)
          : creditors.scan(0, creditors.size());
    }

    long position(SpillFile.Scan creditor) {
      return depth == 0 ? creditor.position() : creditor.row().owedFrom();
    }
  }

  private final JoinOptions options;
  private final SpillSpace space;
  private final Matcher matcher;
  private final Pacer pacer;

  FinalPass(JoinOptions options, SpillSpace space, Matcher matcher, Pacer pacer) {
    this.options = options;
    this.space = space;
    this.matcher = matcher;
    this.pacer = pacer;
  }

  void settle(PartitionSide debtors, PartitionSide creditors) {
    var job = new Job(debtors.disk, debtors.settled, debtors.diskDebts, creditors.disk, 0, false);
    settle(job, creditors.side, true);
    settle(
        new Job(debtors.disk, debtors.certain, debtors.doubts, creditors.disk, 0, true),
        creditors.side,
        true);
  }

  private void settle(Job job, Side creditorSide, boolean splittingHelps) {
    if (job.debts.rows == 0 || (job.creditors.size() == 0 && !job.ofDoubts)) {
      return;
    }
    double blocks =
        Math.max(
            (double) job.debts.rows / options.memoryRows(),
            (double) job.debts.footprint / options.memoryBytes());
    if (!splittingHelps || blocks * job.creditors.size() <= SPLIT_COST * job.bytes()) {
      payByBlocks(job, creditorSide);
      return;
    }
    for (Job piece : split(job)) {
      settle(piece, creditorSide, piece.depth < MAX_DEPTH && piece.bytes() < 0.9 * job.bytes());
      piece.debtors.close();
      piece.creditors.close();
    }
  }

  private void payByBlocks(Job job, Side creditorSide) {
    SpillFile.Scan debtors = job.scanDebtors();
    while (debtors.hasNext()) {
      var block = new RowTable();
      var debts = new Debts();
      while (block.count() < options.memoryRows()
          && block.footprint() < options.memoryBytes()
          && debtors.next()) {
        if (job.isDebtor(debtors.row())) {
          block.add(debtors.row());
          debts.add(debtors.row(), 0);
        }
      }
      SpillFile.Scan creditors = job.scanCreditors(debts);
      while (creditors.next()) {
        if (job.ofDoubts) {
          Matcher.witness(creditors.row(), block);
        } else {
          matcher.matchDebtors(creditorSide, creditors.row(), job.position(creditors), block);
        }
        pacer.step();
      }
      if (job.ofDoubts) {
        matcher.giveDoubtful(creditorSide.other(), block);
      }
    }
  }

  private List<Job> split(Job job) {
    int depth = job.depth + 1;
    List<Job> pieces =
        Stream.generate(
                () ->
                    new Job(
                        new SpillFile(space),
                        0,
                        new Debts(),
                        new SpillFile(space),
                        depth,
                        job.ofDoubts))
            .limit(WAYS)
            .toList();
    for (SpillFile.Scan scan = job.scanDebtors(); scan.next(); pacer.step()) {
      if (job.isDebtor(scan.row())) {
        Job piece = pieces.get(way(scan.row(), depth));
        piece.debtors.append(scan.row());
        piece.debts.add(scan.row(), 0);
      }
    }
    pieces.forEach(piece -> piece.debtors.flush());
    for (SpillFile.Scan scan = job.scanCreditors(job.debts); scan.next(); pacer.step()) {
      scan.row().setDebt(job.position(scan), Long.MAX_VALUE);
      pieces.get(way(scan.row(), depth)).creditors.append(scan.row());
    }
    pieces.forEach(piece -> piece.creditors.flush());
    return pieces;
  }

  private static int way(JoinRow row, int depth) {
    return Math.floorMod(Key.mix(row.hash() + ((long) depth << 40)), WAYS);
  }
}
