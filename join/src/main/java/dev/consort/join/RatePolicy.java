package dev.consort.join;

import java.util.Arrays;
import java.util.function.ToIntFunction;

/**
 * RPJ: a row is worth the chance that the next arrival matches it, and the least valuable rows are
 * flushed. In a stall, any kind of work may be chosen.
 */
final class RatePolicy implements Policy {
  /** Chances are graded by the top bits of their floats, so that a histogram can replace a sort. */
  private static final int GRADE_SHIFT = 19;

  private final PartitionStore store;
  private final ArrivalStatistics statistics;
  private final int[] rowsByGrade = new int[1 << (31 - GRADE_SHIFT)];
  private int tiesToFlush;

  RatePolicy(PartitionStore store, int memoryRows) {
    this.store = store;
    statistics = new ArrivalStatistics(store.buckets(), memoryRows);
  }

  @Override
  public void observe(Side side, PackedRows arrivals) {
    for (JoinRow row = arrivals.cursor(); row.next(); ) {
      statistics.observe(side, store.bucketOf(row));
    }
  }

  @Override
  public void flush(int rows) {
    int cutoff = findCutoff(rows);
    for (PartitionSide part : store.parts()) {
      ToIntFunction<JoinRow> grader = grader(part.side);
      store.evict(
          part,
          row -> {
            int grade = grader.applyAsInt(row);
            return grade < cutoff || (grade == cutoff && tiesToFlush-- > 0);
          });
    }
  }

  @Override
  public boolean worksOn(DiskWork.Kind kind) {
    return true;
  }

  /** Finds the grade below which all rows go, and how many of that very grade must go too. */
  private int findCutoff(int rows) {
    Arrays.fill(rowsByGrade, 0);
    for (PartitionSide part : store.parts()) {
      ToIntFunction<JoinRow> grader = grader(part.side);
      for (JoinRow row = part.memory.cursor(); row.next(); ) {
        rowsByGrade[grader.applyAsInt(row)]++;
      }
    }
    int cutoff = 0;
    tiesToFlush = rows;
    while (tiesToFlush > rowsByGrade[cutoff]) {
      tiesToFlush -= rowsByGrade[cutoff++];
    }
    return cutoff;
  }

  private ToIntFunction<JoinRow> grader(Side side) {
    Side other = side.other();
    float[] counts = statistics.counts(other);
    float scale = store.hasEnded(other) ? 0 : statistics.chancePerCount(other);
    return row -> Float.floatToRawIntBits(scale * counts[store.bucketOf(row)]) >>> GRADE_SHIFT;
  }
}
