package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;

/** The first rows of a query, which is stopped once it has given them. */
record LimitedProducer(Producer all, long most) implements Producer {
  @Override
  public void run(RowSink sink) {
    if (most == 0) {
      return;
    }
    Enough enough = new Enough();
    long[] left = {most};
    try {
      all.run(
          (columns, tallies, count) -> {
            sink.accept(columns, tallies, (int) Math.min(count, left[0]));
            left[0] -= count;
            if (left[0] <= 0) {
              throw enough;
            }
          });
    } catch (Enough stopped) {
      if (!stopped.equals(enough)) {
        throw stopped;
      }
    }
  }

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;

    Enough() {
      super(null, null, false, false);
    }
  }
}
