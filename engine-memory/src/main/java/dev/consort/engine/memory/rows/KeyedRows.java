package dev.consort.engine.memory.rows;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A store's index by one key, with the key's computed cells if it has any. */
public final class KeyedRows {
  private final IndexKey key;
  private final RowStore rows;
  private final RowStore cells;
  private final HashIndex index;
  private @Nullable IntFunction<long[]> computing;

  /** How many rows the store had when a plan last used this. */
  private int usedAt;

  /** It leaves out the rows before {@code first}, which must be 0 for a computed key. */
  public KeyedRows(RowStore rows, IndexKey key, int first) {
    this.key = key;
    this.rows = rows;
    this.cells = key.isComputed() ? new RowStore(key.columns().length) : rows;
    this.index = new HashIndex(rows, cells, key.columns(), first);
    this.usedAt = rows.size();
  }

  public IndexKey key() {
    return key;
  }

  /** For an index that was filled along with its rows. */
  public void markUsed() {
    usedAt = rows.size();
  }

  /** As far as it has come. */
  public HashIndex index() {
    return index;
  }

  /** The index, with all the rows before {@code limit} in it. */
  public HashIndex use(int limit, Indexing indexing) {
    usedAt = limit;
    if (index.indexed() < limit) {
      catchUp(limit, indexing);
    }
    return index;
  }

  void catchUp(int limit, Indexing indexing) {
    if (key.isComputed()) {
      if (computing == null) {
        computing = key.reader(rows, indexing.dictionary());
      }
      while (cells.size() < limit) {
        long[] codes = computing.apply(cells.size());
        int row = cells.extend(1);
        System.arraycopy(codes, 0, cells.page(row), cells.offset(row), codes.length);
      }
    }
    Fanout fanout = index.indexed() == 0 ? rows.indexes().fanout(key) : null;
    if (fanout != null && fanout.holdsFor(limit)) {
      index.expect(fanout);
    }
    index.catchUp(limit, indexing.horizon(), indexing.probes());
  }

  /** Whether so many rows have come since it was last used that building it again costs no more. */
  boolean isIdle() {
    return rows.size() - usedAt > Math.max(LongPages.RECORDS, usedAt);
  }

  void commit() {
    if (key.isComputed()) {
      cells.commit();
    }
  }

  /** Computed cells may hold codes that are being taken back, even for rows that stay. */
  void rollBack() {
    index.truncate(cells.committedSize());
    usedAt = Math.min(usedAt, rows.committedSize());
    if (key.isComputed()) {
      cells.rollBack();
    }
  }
}
