package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.RowStore;

/** Appends what it is given to a store. */
public record Appender(RowStore store) implements RowSink {
  @Override
  public void accept(long[][] columns, long[] tallies, int count) {
    store.append(columns, tallies, count);
  }

  @Override
  public double worthSharingFrom() {
    return BULK;
  }
}
