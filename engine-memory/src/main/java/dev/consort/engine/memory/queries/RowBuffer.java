package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers single rows into vectors for a sink. It starts small, since most runs give few rows. */
public final class RowBuffer {
  private final RowSink sink;
  private final long[][] columns;
  private long[] tallies;
  private int count;

  public RowBuffer(int width, RowSink sink) {
    this.sink = sink;
    this.tallies = new long[8];
    this.columns = new long[width][];
    for (int column = 0; column < width; column++) {
      columns[column] = new long[tallies.length];
    }
  }

  /** Passes on the living rows of a store that is the transaction's own. */
  public static void stream(RowStore store, RowSink sink) {
    RowBuffer buffer = new RowBuffer(store.width(), sink);
    for (int row = 0; row < store.size(); row++) {
      if (store.diedAt(row) == 0) {
        buffer.add(store.page(row), store.offset(row), store.tally(row));
      }
    }
    buffer.flush();
  }

  /** Adds the row whose codes start at a position of an array. */
  public void add(long[] codes, int start, long tally) {
    for (int column = 0; column < columns.length; column++) {
      columns[column][count] = codes[start + column];
    }
    end(tally);
  }

  /** Adds one row of some vectors. */
  public void add(long[][] vectors, int at, long tally) {
    for (int column = 0; column < columns.length; column++) {
      columns[column][count] = vectors[column][at];
    }
    end(tally);
  }

  public void add(
      @Nullable Object[] values, Coding[] codings, ValueDictionary dictionary, long tally) {
    for (int column = 0; column < columns.length; column++) {
      columns[column][count] = codings[column].encode(values[column], dictionary);
    }
    end(tally);
  }

  private void end(long tally) {
    tallies[count++] = tally;
    if (count == Probes.VECTOR) {
      flush();
    } else if (count == tallies.length) {
      tallies = Arrays.copyOf(tallies, 8 * count);
      for (int column = 0; column < columns.length; column++) {
        columns[column] = Arrays.copyOf(columns[column], tallies.length);
      }
    }
  }

  public void flush() {
    int full = count;
    count = 0;
    if (full > 0) {
      sink.accept(columns, tallies, full);
    }
  }
}
