package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the columns of a summary's row that follow from its grouping set and its totals. */
final class SummaryLayout {
  private final Summary summary;
  private final List<Total> totals;
  private final Supplier<RunningTotal[]> freshTotals;
  private final int[] byDelta;
  private final TotalResult[] results;

  /** For each total, its own column, or -1 if it has none. */
  private final int[] hiddenColumns;

  /** For each grouping set, a row with its masks, and where each of its keys comes from or -1. */
  private final List<@Nullable Object[]> blanks = new ArrayList<>();

  private final List<int[]> keySources = new ArrayList<>();

  SummaryLayout(Summary summary) {
    this.summary = summary;
    List<Type> input = summary.inputTypes();
    List<AggregateCall> moved =
        summary.callsKept(Upkeep.DELTA).stream().map(summary.calls()::get).toList();
    totals =
        Stream.concat(
                summary.totals().stream(),
                moved.stream().flatMap(call -> Total.behind(call, input).stream()))
            .distinct()
            .toList();
    freshTotals = RunningTotal.of(totals);
    byDelta = summary.callsKept(Upkeep.DELTA).stream().mapToInt(summary::resultColumn).toArray();
    results =
        moved.stream()
            .map(call -> new TotalResult(call, input, totals))
            .toArray(TotalResult[]::new);
    List<Total> hidden = summary.hiddenTotals();
    hiddenColumns =
        totals.stream()
            .mapToInt(total -> hidden.contains(total) ? summary.column(total) : -1)
            .toArray();
    summary.grouping().sets().forEach(this::addSet);
  }

  private void addSet(List<Integer> set) {
    Grouping grouping = summary.grouping();
    @Nullable Object[] blank = new Object[summary.types().size()];
    for (int call : summary.callsKept(Upkeep.FIXED)) {
      blank[summary.resultColumn(call)] = Grouping.mask(summary.calls().get(call).arguments(), set);
    }
    if (grouping.hasSeveralSets()) {
      blank[summary.setColumn()] = Grouping.mask(grouping.keys(), set);
    }
    blanks.add(blank);
    keySources.add(
        grouping.keys().stream().mapToInt(key -> set.contains(key) ? key : -1).toArray());
  }

  /** The summary's own totals in their order, and then any others that its calls need. */
  RunningTotal[] freshTotals() {
    return freshTotals.get();
  }

  /** A row of some width that holds the masks of a set, and the keys of one of its input rows. */
  @Nullable Object[] start(int set, @Nullable Object[] member, int width) {
    @Nullable Object[] row = Arrays.copyOf(blanks.get(set), width);
    int[] sources = keySources.get(set);
    for (int key = 0; key < sources.length; key++) {
      row[key] = sources[key] < 0 ? null : member[sources[key]];
    }
    return row;
  }

  /** Writes the totals, and the results that follow from them. */
  void finish(@Nullable Object[] row, RunningTotal[] running, boolean zeroWithoutValues) {
    for (int index = 0; index < results.length; index++) {
      row[byDelta[index]] = results[index].of(running);
    }
    for (int index = 0; index < running.length; index++) {
      if (hiddenColumns[index] >= 0) {
        row[hiddenColumns[index]] =
            zeroWithoutValues ? running[index].value() : running[index].result();
      }
    }
  }
}
