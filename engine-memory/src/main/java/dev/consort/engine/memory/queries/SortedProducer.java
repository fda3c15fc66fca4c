package dev.consort.engine.memory.queries;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.groups.SortKey;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's first rows in an order. It holds no more than about twice as many as it gives. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SortedProducer(
    Producer input, Coding[] codings, List<SortKey> order, long most, ValueDictionary dictionary)
    implements Producer {

  private static final int ROW_OVERHEAD = 32;

  @Override
  public void run(RowSink sink) {
    int width = codings.length;
    SortKey[] keys = SortKey.total(order, width).toArray(new SortKey[0]);
    Comparator<long[]> comparator = comparator(keys);
    List<long[]> rows = new ArrayList<>();
    long[] @Nullable [] worst = new long[1][];
    long[] candidate = new long[width + 1];
    input.run(
        (columns, tallies, count) -> {
          Heap.reserve((long) count * (ROW_OVERHEAD + width * Long.BYTES));
          for (int at = 0; at < count; at++) {
            if (worst[0] != null
                && width > 0
                && compare(keys[0], columns[keys[0].column()][at], worst[0][keys[0].column()])
                    > 0) {
              continue;
            }
            for (int column = 0; column < width; column++) {
              candidate[column] = columns[column][at];
            }
            candidate[width] = tallies[at];
            if (worst[0] == null || comparator.compare(candidate, worst[0]) < 0) {
              rows.add(candidate.clone());
            }
          }
          if (most > 0 && rows.size() / 2 > most) {
            rows.sort(comparator);
            rows.subList((int) most, rows.size()).clear();
            worst[0] = rows.get(rows.size() - 1);
          }
        });
    long[][] sorted = rows.toArray(new long[0][]);
    Arrays.parallelSort(sorted, comparator);
    RowBuffer out = new RowBuffer(width, sink);
    Cancellation cancellation = Cancellation.current();
    for (int row = 0; row < Math.min(most, sorted.length); row++) {
      cancellation.check();
      out.add(sorted[row], 0, sorted[row][width]);
    }
    out.flush();
  }

  private Comparator<long[]> comparator(SortKey[] keys) {
    return (left, right) -> {
      for (SortKey key : keys) {
        int sign = compare(key, left[key.column()], right[key.column()]);
        if (sign != 0) {
          return sign;
        }
      }
      return 0;
    };
  }

  private int compare(SortKey key, long one, long other) {
    if (one == other) {
      return 0;
    }
    if (one == ValueDictionary.NULL || other == ValueDictionary.NULL) {
      return (one == ValueDictionary.NULL) == key.nullsFirst() ? -1 : 1;
    }
    int sign = codings[key.column()].compare(one, other, dictionary);
    return key.descending() ? -sign : sign;
  }
}
