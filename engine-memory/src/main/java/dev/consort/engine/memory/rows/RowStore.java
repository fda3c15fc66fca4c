package dev.consort.engine.memory.rows;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table. Each has a number, and these cells:
 *
 * <pre>
 * a code for each column | tally | the stamp of the write that deleted it, or 0
 * </pre>
 *
 * Once committed, a row is never moved, and only its tally is ever {@linkplain #addToTallies
 * altered}. A write appends rows, and stamps those that it deletes. So a version is little more
 * than a count of rows and a stamp, and its readers need no lock. When most rows are dead, the
 * living are {@linkplain #copy copied} to a new store.
 */
public final class RowStore {
  /** Stamps start above this one, which marks a row that no version ever held. */
  public static final long NEVER_LIVED = 1;

  private static final int MOST_ROWS = 600_000_000;

  private static final int FEW_DEAD = 256;
  private static final IntList NO_ROWS = new IntList();

  private final int width;
  private final int stride;
  private final LongPages cells;
  private int size;
  private int live;
  private int committedSize;
  private int committedLive;

  /** The committed rows that the write under way has deleted. */
  private @Nullable IntList deleted;

  /** The latest record of overwritten tallies, and the latest as of the last commit. */
  private @Nullable Recounts recounts;

  private @Nullable Recounts committedRecounts;

  private volatile @Nullable Indexes indexes;

  /** Whether it has been passed over since the last checkpoint. A race only costs a reading. */
  private boolean wasScanned;

  public RowStore(int width) {
    this.width = width;
    this.stride = width + 2;
    this.cells = new LongPages(stride, true);
  }

  /** The number of columns, and so the position of the tally. */
  public int width() {
    return width;
  }

  public int stride() {
    return stride;
  }

  /** The rows, living or dead. */
  public int size() {
    return size;
  }

  public int live() {
    return live;
  }

  public int committedSize() {
    return committedSize;
  }

  /** Only the writer may ask, unless the store is a reader's own. */
  public Indexes indexes() {
    Indexes known = indexes;
    if (known == null) {
      known = new Indexes(this);
      indexes = known;
    }
    return known;
  }

  /** Those that the writer has made, if any. */
  public @Nullable Indexes indexesSoFar() {
    return indexes;
  }

  public long[] page(int row) {
    return cells.page(row);
  }

  /** For a pass over all rows, which must work even if they do not fit in memory. */
  public long[] passingPage(int row) {
    wasScanned = true;
    return cells.passingPage(row);
  }

  /** Where a row starts in its page. */
  public int offset(int row) {
    return (row & LongPages.MASK) * stride;
  }

  public long cell(int row, int column) {
    return cells.page(row)[offset(row) + column];
  }

  public long tally(int row) {
    return cell(row, width);
  }

  public long diedAt(int row) {
    return cell(row, width + 1);
  }

  /** A loop that decides nothing, so that the processor fetches many rows at once. */
  public void readDeaths(int[] rows, int count, long[] stamps) {
    for (int at = 0; at < count; at++) {
      stamps[at] = diedAt(rows[at]);
    }
  }

  public static boolean isAlive(long diedAt, long stamp) {
    return diedAt == 0 || diedAt > stamp;
  }

  /** Adds living rows whose other cells the caller must fill, and gives the first one's number. */
  public int extend(int count) {
    if (count > MOST_ROWS - size) {
      throw Heap.full(null);
    }
    cells.reserve(size + count);
    size += count;
    live += count;
    return size - count;
  }

  /** Appends the rows of some vectors. Columns that they lack are null. */
  public void append(long[][] columns, long[] tallies, int count) {
    int first = extend(count);
    for (int done = 0; done < count; ) {
      int row = first + done;
      int part = Math.min(count - done, LongPages.RECORDS - (row & LongPages.MASK));
      long[] page = cells.page(row);
      for (int at = done, cell = offset(row); at < done + part; at++, cell += stride) {
        put(columns, at, tallies[at], page, cell);
      }
      done += part;
    }
  }

  /** Appends one row of some vectors, and gives its number. */
  public int append(long[][] columns, int at, long tally) {
    int row = extend(1);
    put(columns, at, tally, cells.page(row), offset(row));
    return row;
  }

  private void put(long[][] columns, int at, long tally, long[] page, int cell) {
    for (int column = 0; column < width; column++) {
      page[cell + column] = column < columns.length ? columns[column][at] : ValueDictionary.NULL;
    }
    page[cell + width] = tally;
    page[cell + width + 1] = 0;
  }

  /** Appends the first columns of another store's row, or of one of its own. */
  public void appendCopy(RowStore from, int original, long tally) {
    overwrite(extend(1), from, original, tally);
  }

  void overwrite(int row, RowStore from, int original, long tally) {
    long[] page = cells.page(row);
    int cell = offset(row);
    long[] source = from.page(original);
    int start = from.offset(original);
    for (int column = 0; column < width; column++) {
      page[cell + column] = column < from.width ? source[start + column] : ValueDictionary.NULL;
    }
    page[cell + width] = tally;
    page[cell + width + 1] = 0;
  }

  /** For a row that is alive. */
  public void delete(int row, long stamp) {
    long[] page = cells.page(row);
    if (row < committedSize) {
      if (deleted == null) {
        deleted = new IntList();
      }
      deleted.add(row);
    }
    page[offset(row) + width + 1] = stamp;
    live--;
  }

  /** What a version must hold to read its own tallies later. */
  public Recounts recounts() {
    if (recounts == null) {
      recounts = Recounts.none();
      committedRecounts = recounts;
    }
    return recounts;
  }

  /**
   * Adds to the tallies of one row or more, in place, which is far cheaper than to delete and
   * append them. Those that thereby reach zero are listed in {@code emptied}.
   */
  public void addToTallies(int[] rows, long[] gains, int count, IntList emptied) {
    Recounts record = new Recounts(Arrays.copyOf(rows, count));
    for (int at = 0; at < count; at++) {
      record.before[at] = tally(rows[at]);
    }
    recounts().next = record;
    recounts = record;
    VarHandle.storeStoreFence();
    for (int at = 0; at < count; at++) {
      record.after[at] = Math.addExact(tally(rows[at]), gains[at]);
      setTally(rows[at], record.after[at]);
      if (record.after[at] == 0) {
        emptied.add(rows[at]);
      }
    }
  }

  void setTally(int row, long tally) {
    cells.page(row)[offset(row) + width] = tally;
  }

  /** Appends all the rows of a store that has no dead ones. */
  public void appendAll(RowStore from) {
    int first = extend(from.size);
    for (int done = 0; done < from.size; ) {
      int row = first + done;
      int room = LongPages.RECORDS - Math.max(row & LongPages.MASK, done & LongPages.MASK);
      int count = Math.min(room, from.size - done);
      System.arraycopy(from.page(done), offset(done), page(row), offset(row), count * stride);
      done += count;
    }
  }

  /** For one of several threads, which afterwards say how many rows they {@link #buried}. */
  void bury(int row) {
    cells.page(row)[offset(row) + width + 1] = NEVER_LIVED;
  }

  void buried(int rows) {
    live -= rows;
  }

  IntList uncommittedDeletions() {
    return deleted == null ? NO_ROWS : deleted;
  }

  List<Recounts> uncommittedRecounts() {
    return committedRecounts == null ? List.of() : committedRecounts.later();
  }

  /** Whether dead rows take, or have cost, more than copying the living would. */
  public boolean isCluttered() {
    return size - live > live + FEW_DEAD
        || (indexes != null && indexes.deadRowsPassed() > 64L * (size + FEW_DEAD));
  }

  /**
   * A version's rows under the same numbers, for a reader to change. A page is copied only when it
   * is needed, and the indexes rest on this store's. Any thread may ask.
   */
  public RowStore fork(int rows, int living, long stamp, OldTallies oldTallies) {
    RowStore fork = new RowStore(width);
    fork.size = rows;
    fork.live = living;
    fork.cells.copy(
        rows,
        (page, first) ->
            copyPage(first, Math.min(LongPages.RECORDS, rows - first), stamp, oldTallies, page));
    Indexes known = indexes;
    if (known != null) {
      fork.indexes().restOn(known);
    }
    return fork;
  }

  private void copyPage(int first, int count, long stamp, OldTallies oldTallies, long[] page) {
    System.arraycopy(passingPage(first), 0, page, 0, count * stride);
    for (int cell = width + 1; cell < count * stride; cell += stride) {
      page[cell] = page[cell] > stamp ? 0 : page[cell];
    }
    oldTallies.forEach(first, first + count, (row, tally) -> page[offset(row) + width] = tally);
  }

  /** The first rows that are alive at a stamp, in a store of their own. */
  public RowStore copy(int rows, long stamp) {
    RowStore copy = new RowStore(width);
    for (int row = 0; row < rows; row++) {
      if (isAlive(diedAt(row), stamp)) {
        copy.appendCopy(this, row, tally(row));
      }
    }
    return copy;
  }

  /**
   * Gives each dictionary entry in its rows another code. Only for a store that nothing has used.
   */
  public void recode(LongUnaryOperator code) {
    for (int row = 0; row < size; row++) {
      long[] page = cells.page(row);
      for (int cell = offset(row); cell < offset(row) + width; cell++) {
        page[cell] =
            ValueDictionary.isEntry(page[cell]) ? code.applyAsLong(page[cell]) : page[cell];
      }
    }
  }

  public void commit() {
    committedSize = size;
    committedLive = live;
    committedRecounts = recounts;
    deleted = null;
    if (indexes != null) {
      indexes.commit();
    }
  }

  void clear() {
    size = 0;
    live = 0;
  }

  /** Takes back all that was done since the last commit. */
  public void rollBack() {
    List<Recounts> records = uncommittedRecounts();
    for (int each = records.size() - 1; each >= 0; each--) {
      Recounts record = records.get(each);
      for (int at = 0; at < record.rows.length; at++) {
        setTally(record.rows[at], record.before[at]);
      }
    }
    committedRecounts = recounts;
    for (int each = 0; deleted != null && each < deleted.size(); each++) {
      int row = deleted.get(each);
      cells.page(row)[offset(row) + width + 1] = 0;
    }
    if (indexes != null) {
      indexes.rollBack();
    }
    deleted = null;
    size = committedSize;
    live = committedLive;
    cells.shrink(size);
  }

  public void save(Saving out) {
    out.contents().number(width).number(live);
    cells.save(out, size);
    indexes().save(out);
  }

  /**
   * Right after a checkpoint: leaves its rows to that file until they are next needed. Unless it is
   * {@code spent}, it does so only if nothing reads them, as nothing does those of history.
   */
  public void rest(boolean spent) {
    if (size > LongPages.RECORDS && (spent || (!wasScanned && indexes().isEmpty()))) {
      cells.unload(size);
      indexes().unload();
    }
    wasScanned = false;
  }

  public static RowStore open(Opening in) {
    RowStore opened = new RowStore(in.contents().count());
    opened.live = in.contents().count();
    opened.size = opened.cells.open(in);
    opened.indexes().open(in);
    opened.commit();
    return opened;
  }
}
