package dev.consort.engine.memory.tables;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.Clustering;
import dev.consort.engine.memory.rows.Fanout;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Indexes;
import dev.consort.engine.memory.rows.KeyedRows;
import dev.consort.engine.memory.rows.OldTallies;
import dev.consort.engine.memory.rows.RowStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's name, resolved once. Compiled plans hold these, and find the rows here on each run. */
public final class TableRef {
  private final TableSpace space;
  private final Table table;
  private final boolean canLast;
  private boolean lasts;
  private @Nullable RowStore store;

  /** While a reader sees the writer's store: its part of that. */
  private @Nullable StoredRows shared;

  private @Nullable OldTallies oldTallies;

  /** What a reader has had to index for itself. */
  private @Nullable Map<IndexKey, List<Lookup>> ownIndexes;

  /** The table that had this store at the last commit, if any did. */
  private @Nullable Table origin;

  private boolean isTouched;
  private long changedAt;

  TableRef(TableSpace space, Table table, boolean canLast) {
    this.space = space;
    this.table = table;
    this.canLast = canLast;
  }

  public Table table() {
    return table;
  }

  /** For a table that has been touched: whether its rows outlive the transaction. */
  public boolean lasts() {
    return lasts;
  }

  /** The stamp of the last commit that changed it, or 0 if none in this process has. */
  public long changedAt() {
    return changedAt;
  }

  public @Nullable RowStore store() {
    return store;
  }

  /** For a table that is not empty. */
  public RowStore rows() {
    return Objects.requireNonNull(store);
  }

  /** How many of the store's rows are this table's, living or dead. */
  public int size() {
    return shared != null ? shared.size() : store == null ? 0 : store.size();
  }

  public int live() {
    if (store == null && table.isRows()) {
      throw new IllegalStateException("no table " + table);
    }
    return shared != null ? shared.live() : store == null ? 0 : store.live();
  }

  /** Puts other rows in its place, or none. */
  public void set(@Nullable RowStore rows) {
    touch();
    store = rows;
    shared = null;
    oldTallies = null;
    origin = null;
    ownIndexes = null;
  }

  /** Moves another table's rows here. */
  public void takeFrom(TableRef source) {
    set(source.store);
    shared = source.shared;
    oldTallies = source.oldTallies;
    origin = source.origin;
    source.set(null);
  }

  /** Lays a newly built set's rows out for the joins that will read them. */
  public void cluster() {
    if (lasts && origin == null && store != null && store.indexesSoFar() != null) {
      store = Clustering.of(store, space.stamp(), space);
    }
  }

  /** Whether it holds committed rows, whose indexes later writes will find too. */
  public boolean isKeptByWriter() {
    return origin != null && space.writes();
  }

  public @Nullable Table origin() {
    return origin;
  }

  /** Its rows, to append to or delete from. A table that is not there gets so many columns. */
  public RowStore toChange(int width) {
    if (store == null) {
      set(new RowStore(width));
    } else if (shared != null) {
      set(
          store.fork(
              shared.size(), shared.live(), space.stamp(), Objects.requireNonNull(oldTallies)));
    }
    touch();
    return rows();
  }

  /** Its living rows, in a store of their own. */
  public RowStore copy() {
    RowStore rows = rows();
    RowStore copy = new RowStore(rows.width());
    int[] row = new int[1];
    long[] tally = new long[1];
    for (; row[0] < size(); row[0]++) {
      if (RowStore.isAlive(rows.diedAt(row[0]), space.stamp())) {
        tally[0] = rows.tally(row[0]);
        restoreTallies(row, tally, 1);
        copy.appendCopy(rows, row[0], tally[0]);
      }
    }
    return copy;
  }

  /** Turns tallies that were just read from the store into those of this version. */
  public void restoreTallies(int[] rows, long[] tallies, int count) {
    if (oldTallies != null) {
      oldTallies.restore(rows, tallies, count);
    }
  }

  /** Whether finding rows by a key needs no pass over them first. */
  public boolean hasIndex(IndexKey key) {
    Indexes indexes = rows().indexesSoFar();
    return (ownIndexes != null && ownIndexes.containsKey(key))
        || (indexes != null && indexes.find(key) != null && !(shared != null && key.isComputed()));
  }

  /** The index of rows that are this transaction's to change. */
  public HashIndex index(IndexKey key) {
    RowStore rows = rows();
    if (key.isComputed()) {
      space.enlist(rows);
    }
    return rows.indexes().by(key).use(rows.size(), space);
  }

  /** The indexes that between them have all its rows. */
  public List<Lookup> lookups(IndexKey key) {
    if (shared == null) {
      return List.of(new Lookup(index(key), size(), false));
    }
    if (ownIndexes == null) {
      ownIndexes = new HashMap<>();
    }
    return ownIndexes.computeIfAbsent(key, this::sharedLookups);
  }

  /** The writer's index as far as it goes, and one of the reader's own for the rest. */
  private List<Lookup> sharedLookups(IndexKey key) {
    Indexes indexes = rows().indexesSoFar();
    KeyedRows writers = indexes == null || key.isComputed() ? null : indexes.find(key);
    int covered = writers == null ? 0 : Math.min(size(), writers.index().indexedSoFar());
    List<Lookup> lookups = new ArrayList<>();
    if (writers != null && covered > 0) {
      lookups.add(new Lookup(writers.index(), covered, true));
    }
    if (covered < size()) {
      lookups.add(
          new Lookup(new KeyedRows(rows(), key, covered).use(size(), space), size(), false));
    }
    return lookups;
  }

  /** About how many rows a key finds. */
  public double fanout(IndexKey key) {
    RowStore rows = rows();
    Indexes indexes = rows.indexesSoFar();
    Fanout known = indexes == null ? null : indexes.fanout(key);
    if (known == null || !known.holdsFor(live())) {
      known = Fanout.sample(rows, size(), live(), space.stamp(), key, space.dictionary());
      if (shared == null) {
        rows.indexes().record(key, known);
      }
    }
    return known.rowsPerKey();
  }

  private void touch() {
    if (!isTouched) {
      isTouched = true;
      lasts = canLast && (origin != null || !space.discards(table));
      space.touched(this);
    }
  }

  /** Makes it hold what a version does. */
  void reset(@Nullable StoredRows rows, boolean isWriters) {
    store = rows == null ? null : rows.store();
    shared = isWriters ? null : rows;
    oldTallies = shared == null ? null : new OldTallies(shared.recounts());
    origin = rows == null ? null : table;
    ownIndexes = null;
    isTouched = false;
  }

  void committed(long stamp) {
    changedAt = stamp;
    isTouched = false;
    store = lasts ? store : null;
    origin = store == null ? null : table;
  }
}
