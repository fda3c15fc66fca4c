package dev.consort.engine.memory.rows;

/**
 * What a write did to one store, as the log holds it:
 *
 * <pre>
 * the rows that it deleted | those that it appended | the tallies that it overwrote
 * </pre>
 */
public final class LoggedRows {
  private LoggedRows() {}

  /** How many cells {@link #write} has to write. */
  public static long cells(RowStore store) {
    long recounted = 0;
    for (Recounts record : store.uncommittedRecounts()) {
      recounted += 2L * record.rows.length;
    }
    long appended = (long) (store.size() - store.committedSize()) * store.stride();
    return recounted + appended + store.uncommittedDeletions().size();
  }

  /** Writes what was done since the last commit. */
  public static void write(RowStore store, ByteWriting out) {
    IntList deleted = store.uncommittedDeletions();
    out.number(deleted.size());
    for (int each = 0, last = 0; each < deleted.size(); each++) {
      out.number((long) deleted.get(each) - last);
      last = deleted.get(each);
    }
    out.number(store.size() - store.committedSize()).number(store.live());
    for (int row = store.committedSize(); row < store.size(); row += restOfPage(store, row)) {
      out.records(store.page(row), row & LongPages.MASK, restOfPage(store, row), store.stride());
    }
    for (Recounts record : store.uncommittedRecounts()) {
      out.number(record.rows.length);
      for (int at = 0; at < record.rows.length; at++) {
        out.number(record.rows[at]).number(record.after[at]);
      }
    }
    out.number(0);
  }

  /** Does it again, as the write with a stamp. */
  public static void replay(RowStore store, ByteReading in, long stamp) {
    for (int count = in.count(), row = 0; count > 0; count--) {
      row += in.count();
      store.delete(row, stamp);
    }
    int first = store.extend(in.count());
    store.buried(store.live() - in.count());
    for (int row = first; row < store.size(); row += restOfPage(store, row)) {
      in.records(store.page(row), row & LongPages.MASK, restOfPage(store, row), store.stride());
    }
    for (int count = in.count(); count > 0; count = in.count()) {
      for (int left = count; left > 0; left--) {
        store.setTally(in.count(), in.number());
      }
    }
  }

  private static int restOfPage(RowStore store, int row) {
    return Math.min(store.size(), (row | LongPages.MASK) + 1) - row;
  }
}
