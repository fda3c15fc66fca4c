package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.TableSpace;
import org.jspecify.annotations.Nullable;

/** Gathers rows of values for a sink. Their texts are looked up a vector at a time. */
public final class ValueBuffer {
  private final Coding[] codings;
  private final ValueDictionary dictionary;
  private final Probes probes;
  private final RowSink sink;
  private final @Nullable Object[][] values;
  private final long[][] codes;
  private final long[] tallies;
  private int count;

  /** It expects about so many rows. */
  public ValueBuffer(Coding[] codings, int rows, TableSpace space, RowSink sink) {
    this.codings = codings;
    this.dictionary = space.dictionary();
    this.probes = space.probes();
    this.sink = sink;
    this.tallies = new long[Math.max(1, Math.min(rows, Probes.VECTOR))];
    this.values = new Object[codings.length][];
    this.codes = new long[codings.length][];
    for (int column = 0; column < codings.length; column++) {
      values[column] = new Object[tallies.length];
      codes[column] = new long[tallies.length];
    }
  }

  public void add(@Nullable Object[] row, long tally) {
    for (int column = 0; column < values.length; column++) {
      values[column][count] = row[column];
    }
    tallies[count++] = tally;
    if (count == tallies.length) {
      flush();
    }
  }

  public void flush() {
    int full = count;
    count = 0;
    if (full > 0) {
      for (int column = 0; column < values.length; column++) {
        codings[column].encodeAll(values[column], full, codes[column], dictionary, probes);
      }
      sink.accept(codes, tallies, full);
    }
  }
}
