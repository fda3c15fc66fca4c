package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.KeyedRows;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;

/** Keeps each row once, with the sum of its weights or the least of its ranks. */
public final class Netting implements RowSink {
  /** What one thread nets by itself fits its cache. */
  private static final int CACHED_CELLS = 1 << 14;

  /** Rows that wait to be netted in bulk, at the least. */
  private static final int WAITING_ROWS = 1 << 21;

  private final RowStore store;
  private final HashIndex index;
  private final boolean ranks;
  private final Probes probes;

  private boolean mayCancel;

  public Netting(int width, boolean ranks, Probes probes) {
    this.store = new RowStore(width);
    this.index = store.indexes().by(IndexKey.ofFirst(width)).index();
    this.ranks = ranks;
    this.probes = probes;
  }

  @Override
  public void accept(long[][] columns, long[] tallies, int count) {
    netWaitingRows();
    int[] rows = index.findOrAppend(columns, count, ranks ? Long.MAX_VALUE : 0, probes);
    int tally = store.width();
    long signs = 0;
    for (int at = 0; at < count; at++) {
      long[] page = store.page(rows[at]);
      int cell = store.offset(rows[at]) + tally;
      page[cell] = combine(page[cell], tallies[at]);
      signs |= tallies[at] - 1;
    }
    mayCancel |= signs < 0 && !ranks;
  }

  private long combine(long one, long other) {
    return ranks ? Math.min(one, other) : Math.addExact(one, other);
  }

  @Override
  public double worthSharingFrom() {
    return BULK;
  }

  /**
   * Rows that repeat mostly come close together. So each thread first nets its own in its cache,
   * and what is left waits to be netted in bulk.
   */
  @Override
  public Share share() {
    Netting recent = new Netting(store.width(), ranks, new Probes());
    return new Share() {
      @Override
      public void accept(long[][] columns, long[] tallies, int count) {
        recent.accept(columns, tallies, count);
        if (recent.store.size() * store.stride() > CACHED_CELLS) {
          finish();
        }
      }

      @Override
      public void finish() {
        takeOver(recent);
        recent.index.clear();
      }
    };
  }

  private synchronized void takeOver(Netting recent) {
    boolean repeatsOften = store.size() - store.live() > store.live() / 4;
    if (repeatsOften) {
      RowBuffer.stream(recent.store, this);
      return;
    }
    mayCancel |= recent.mayCancel;
    store.appendAll(recent.store);
    if (store.size() - index.indexed() > Math.max(WAITING_ROWS, index.indexed())) {
      netWaitingRows();
    }
  }

  private void netWaitingRows() {
    if (index.indexed() < store.size()) {
      index.absorb(this::combine);
    }
  }

  /** The rows that did not cancel, indexed by all their columns unless many did. */
  public RowStore finish() {
    netWaitingRows();
    for (int row = 0; mayCancel && row < store.size(); row++) {
      if (store.tally(row) == 0 && store.diedAt(row) == 0) {
        store.delete(row, RowStore.NEVER_LIVED);
      }
    }
    KeyedRows keyed = store.indexes().by(IndexKey.ofFirst(store.width()));
    keyed.markUsed();
    if (store.size() - store.live() > store.live() / 2) {
      RowStore living = store.copy(store.size(), RowStore.NEVER_LIVED);
      living.indexes().by(keyed.key());
      return living;
    }
    return store;
  }
}
