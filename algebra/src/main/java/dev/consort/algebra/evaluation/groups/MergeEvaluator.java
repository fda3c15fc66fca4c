package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the rows of {@link GroupedQuery.Merged}. Each changed row belongs to one group of every
 * grouping set, and a group that no changed row belongs to gives nothing.
 */
public final class MergeEvaluator {
  private final Summary summary;
  private final SummaryLayout layout;
  private final int firstBefore;
  private final int existed;
  private final int[] totalColumns;
  private final int rowCount;
  private final int[] extremeColumns;
  private final List<Supplier<BestValue>> extremes;
  private final int[] recomputedColumns;
  private final CountedRows[] recomputed;

  public MergeEvaluator(GroupedQuery.Merged query) {
    summary = query.summary();
    layout = new SummaryLayout(summary);
    firstBefore = query.resultBefore(0);
    existed = query.existed();
    totalColumns = summary.totals().stream().mapToInt(summary::column).toArray();
    rowCount = summary.totals().indexOf(Total.ROWS);
    extremeColumns = columns(Upkeep.EXTREME);
    extremes = calls(Upkeep.EXTREME).map(BestValue::of).toList();
    recomputedColumns = columns(Upkeep.RECOMPUTED);
    recomputed = calls(Upkeep.RECOMPUTED).map(CountedRows::by).toArray(CountedRows[]::new);
  }

  private int[] columns(Upkeep way) {
    return summary.callsKept(way).stream().mapToInt(summary::resultColumn).toArray();
  }

  private Stream<AggregateCall> calls(Upkeep way) {
    return summary.callsKept(way).stream().map(summary.calls()::get);
  }

  /**
   * The change of a group, as yet empty.
   *
   * @param set a position in {@link Grouping#sets}
   * @param member an input row that has the group's keys
   */
  public GroupChange start(int set, @Nullable Object[] member) {
    return new GroupChange(
        layout.start(set, member, existed + 3), summary.grouping().sets().get(set).isEmpty());
  }

  /** The change of one group, for one thread. */
  public final class GroupChange {
    private final @Nullable Object[] row;
    private final boolean outlivesRows;
    private final RunningTotal[] totals = layout.freshTotals();
    private final BestValue[] inserted = freshExtremes();
    private final BestValue[] deleted = freshExtremes();

    /** Whether the change holds a value that a recomputed call reads. */
    private boolean touched;

    private GroupChange(@Nullable Object[] row, boolean outlivesRows) {
      this.row = row;
      this.outlivesRows = outlivesRows;
    }

    private BestValue[] freshExtremes() {
      BestValue[] fresh = new BestValue[extremeColumns.length];
      Arrays.setAll(fresh, index -> extremes.get(index).get());
      return fresh;
    }

    /** Adds an input row with a weight that is not zero. The caller may then reuse the array. */
    public void add(@Nullable Object[] input, long weight) {
      for (RunningTotal total : totals) {
        total.add(input, weight);
      }
      for (BestValue extreme : weight > 0 ? inserted : deleted) {
        extreme.add(input, weight);
      }
      for (CountedRows counted : recomputed) {
        touched |= counted.include(input);
      }
    }

    /** A row that holds what the stored one does in the columns of {@link Summary#identity}. */
    public @Nullable Object[] identity() {
      return row;
    }

    /** Whether the change may alter the group. If not, the query has no row for it. */
    public boolean alters() {
      boolean alters = touched;
      for (RunningTotal total : totals) {
        alters |= !total.isZero();
      }
      for (int index = 0; index < inserted.length; index++) {
        alters |= inserted[index].result() != null || deleted[index].result() != null;
      }
      return alters;
    }

    /** Ends the change, and gives the query's row from the group's stored one, if there is one. */
    public @Nullable Object[] mergedWith(@Nullable Object @Nullable [] stored) {
      boolean stale = touched || (stored == null && recomputed.length > 0);
      if (stored != null) {
        System.arraycopy(stored, summary.resultColumn(0), row, firstBefore, summary.calls().size());
        for (int index = 0; index < totals.length; index++) {
          totals[index].addNumber(Objects.requireNonNullElse(stored[totalColumns[index]], 0L), 1);
        }
        for (int column : recomputedColumns) {
          row[column] = stored[column];
        }
      }
      // The best of the old and the inserted values stands, unless one as good was deleted.
      for (int index = 0; index < inserted.length; index++) {
        inserted[index].offer(stored == null ? null : stored[extremeColumns[index]]);
        row[extremeColumns[index]] = inserted[index].result();
        stale |= deleted[index].matches(inserted[index]);
      }
      layout.finish(row, totals, true);
      boolean exists = outlivesRows || totals[rowCount].count() > 0;
      row[existed] = stored != null;
      row[existed + 1] = exists;
      row[existed + 2] = stale && exists;
      return row;
    }
  }
}
