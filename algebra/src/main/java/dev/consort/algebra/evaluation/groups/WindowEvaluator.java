package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Computes window calls over one partition: one sort for each order, then a pass for each call. */
public final class WindowEvaluator {
  /** The result of a call for each place. */
  private interface Placed {
    @Nullable Object at(int place);
  }

  /** A call's results, which are asked for each frame in turn. */
  private interface Framed {
    @Nullable Object over(int start, int end);
  }

  private interface Pass<T> {
    T through(SortedPartition rows);
  }

  /** The calls that share an order, by the columns of their results. */
  private record Sort(RowOrder order, RowOrder peers, Map<Integer, Pass<Placed>> calls) {}

  private final List<Type> input;
  private final int width;
  private final Map<List<SortKey>, Sort> sorts = new LinkedHashMap<>();

  public WindowEvaluator(List<WindowCall> calls, List<Type> input) {
    this.input = input;
    this.width = input.size() + calls.size();
    int column = input.size();
    for (WindowCall call : calls) {
      sorts
          .computeIfAbsent(
              call.order(),
              keys ->
                  new Sort(
                      RowOrder.total(keys, input),
                      new RowOrder(keys, input),
                      new LinkedHashMap<>()))
          .calls()
          .put(
              column++,
              call instanceof WindowCall.Aggregated window
                  ? aggregated(window)
                  : positional((WindowCall.Positional) call));
    }
  }

  /** Each row of the partition, in which each copy is listed on its own, and then its results. */
  public List<@Nullable Object[]> rows(List<@Nullable Object[]> partition) {
    List<@Nullable Object[]> rows = new ArrayList<>(partition.size());
    partition.forEach(row -> rows.add(Arrays.copyOf(row, width)));
    for (Sort sort : sorts.values()) {
      // The sort is stable, so equal rows keep one order among themselves under every call.
      var sorted = new SortedPartition(rows, sort.order(), sort.peers());
      sort.calls()
          .forEach(
              (column, call) -> {
                Placed results = call.through(sorted);
                for (int place = 0; place < sorted.size(); place++) {
                  sorted.row(place)[column] = results.at(place);
                }
              });
    }
    return rows;
  }

  private Pass<Placed> positional(WindowCall.Positional call) {
    long constant = call.constant();
    return switch (call.function()) {
      case ROW_NUMBER -> rows -> place -> place + 1L;
      case RANK -> rows -> place -> rows.runStart(place, 0) + 1L;
      case DENSE_RANK -> rows -> place -> rows.run(place) + 1L;
      case PERCENT_RANK ->
          rows -> place -> (double) rows.runStart(place, 0) / Math.max(1, rows.size() - 1);
      case CUME_DIST -> rows -> place -> (double) rows.runStart(place, 1) / rows.size();
      case NTILE -> rows -> place -> bucket(place, rows.size(), constant);
      case LAG -> shifted(call, -constant);
      case LEAD -> shifted(call, constant);
      case FIRST_VALUE -> picked(call, (start, end) -> start);
      case LAST_VALUE -> picked(call, (start, end) -> end - 1);
      case NTH_VALUE -> picked(call, (start, end) -> start + constant - 1);
    };
  }

  /** The first buckets each take one of the rows that are left over. */
  private static long bucket(int place, int rows, long buckets) {
    long least = rows / buckets;
    long fuller = rows % buckets;
    return 1 + (place < fuller * (least + 1) ? place / (least + 1) : (place - fuller) / least);
  }

  private static Pass<Placed> shifted(WindowCall.Positional call, long distance) {
    int value = call.arguments().get(0);
    int fallback = call.arguments().size() > 1 ? call.arguments().get(1) : -1;
    return rows ->
        place -> {
          long other = place + distance;
          if (other >= 0 && other < rows.size()) {
            return rows.row((int) other)[value];
          }
          return fallback < 0 ? null : rows.row(place)[fallback];
        };
  }

  private Pass<Placed> picked(WindowCall.Positional call, LongBinaryOperator choice) {
    int value = call.arguments().get(0);
    return framed(
        call,
        rows ->
            (start, end) -> {
              long place = choice.applyAsLong(start, end);
              return place >= start && place < end ? rows.row((int) place)[value] : null;
            });
  }

  private Pass<Placed> aggregated(WindowCall.Aggregated window) {
    AggregateCall call = window.call();
    if (call.function().joinsText()) {
      return framed(window, joined(call));
    }
    Supplier<? extends Accumulator.Combinable> fresh = Accumulators.combinable(call, input);
    return framed(window, rows -> new SlidingFrame(rows, fresh)::result);
  }

  private static Pass<Framed> joined(AggregateCall call) {
    CountedRows counted = CountedRows.by(call);
    return rows -> {
      List<String> texts = new ArrayList<>();
      int[] textsBefore = new int[rows.size() + 1];
      for (int place = 0; place < rows.size(); place++) {
        if (counted.include(rows.row(place))) {
          texts.add((String) counted.argument(rows.row(place), 0));
        }
        textsBefore[place + 1] = texts.size();
      }
      return (start, end) -> {
        List<String> some = texts.subList(textsBefore[start], textsBefore[end]);
        return some.isEmpty() ? null : String.join(call.constant(), some);
      };
    };
  }

  /** A row whose frame is that of the row before it gets the same result. */
  private Pass<Placed> framed(WindowCall call, Pass<Framed> pass) {
    FrameEdge first = FrameEdge.start(call, input);
    FrameEdge last = FrameEdge.end(call, input);
    return rows -> {
      int[] starts = first.in(rows);
      int[] ends = last.in(rows);
      Framed frames = pass.through(rows);
      @Nullable Object[] results = new Object[rows.size()];
      for (int place = 0; place < results.length; place++) {
        boolean isSame =
            place > 0 && starts[place] == starts[place - 1] && ends[place] == ends[place - 1];
        results[place] =
            isSame
                ? results[place - 1]
                : frames.over(starts[place], Math.max(starts[place], ends[place]));
      }
      return place -> results[place];
    };
  }
}
