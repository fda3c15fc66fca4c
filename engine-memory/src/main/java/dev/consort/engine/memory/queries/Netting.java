package dev.consort.engine.memory.queries;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.Representatives;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableSpace;
import org.jspecify.annotations.Nullable;

/** Keeps each row once, with the sum of its weights or the least of its ranks. */
public final class Netting implements RowSink {
  private static final int CACHED_CELLS = 1 << 14;

  private final RowStore store;
  private final HashIndex index;
  private final boolean ranks;
  private final Probes probes;
  private final @Nullable Representatives representatives;
  private int zeros;

  public Netting(Coding[] codings, boolean ranks, TableSpace space) {
    this(codings.length, ranks, space.probes(), Representatives.of(codings, space.dictionary()));
  }

  private Netting(
      int width, boolean ranks, Probes probes, @Nullable Representatives representatives) {

    this.representatives = representatives;
    this.store = new RowStore(width);
    this.index = store.indexes().by(IndexKey.ofFirst(width)).index();
    this.ranks = ranks;
    this.probes = probes;
  }

  @Override
  public void accept(long[][] columns, long[] tallies, int count) {
    int before = store.size();
    long[][] keys = representatives == null ? columns : representatives.replace(columns, count);
    int[] rows = index.findOrAppend(keys, count, ranks ? Long.MAX_VALUE : 0, probes);
    int tally = store.width();
    int balance = store.size() - before;
    for (int at = 0; at < count; at++) {
      long[] page = store.page(rows[at]);
      int cell = store.offset(rows[at]) + tally;
      long old = page[cell];
      long now = ranks ? Math.min(old, tallies[at]) : Math.addExact(old, tallies[at]);
      page[cell] = now;
      balance += (now == 0 ? 1 : 0) - (old == 0 ? 1 : 0);
    }
    zeros += ranks ? 0 : balance;
  }

  @Override
  public boolean takesShares() {
    return true;
  }

  /**
   * Rows that repeat mostly come close together, so each thread first nets its own in its cache.
   */
  @Override
  public Share share() {
    Probes own = new Probes();
    return new Share() {
      private final Netting recent = new Netting(store.width(), ranks, own, null);

      @Override
      public void accept(long[][] columns, long[] tallies, int count) {
        recent.accept(columns, tallies, count);
        if (recent.store.size() * store.stride() > CACHED_CELLS) {
          finish();
        }
      }

      @Override
      public void finish() {
        synchronized (Netting.this) {
          RowBuffer.stream(recent.store, Netting.this);
        }
        recent.index.clear();
      }
    };
  }

  /** The rows that did not cancel, indexed by all their columns unless most did. */
  public RowStore finish() {
    for (int row = 0, left = zeros; left > 0; row++) {
      if (store.tally(row) == 0) {
        store.delete(row, RowStore.NEVER_LIVED);
        left--;
      }
    }
    if (zeros > store.live()) {
      return store.copy(store.size(), RowStore.NEVER_LIVED);
    }
    store.indexes().by(IndexKey.ofFirst(store.width())).markUsed();
    return store;
  }
}
