package dev.consort.engine.memory.tables;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.BitSet;
import java.util.Map;
import org.pcollections.PSortedMap;

/** Finds the dictionary's entries that rows still use, and makes a version that has no others. */
public final class TextCollection {
  private static final long LEAST_BYTES = 4L << 20;

  private final Committed version;
  private final BitSet used = new BitSet();
  private long cells;

  /** It passes over every row. */
  public TextCollection(Committed version) {
    this.version = version;
    version.tables().values().forEach(rows -> mark(rows.store()));
  }

  /** The dictionary's size from which another look costs less than adding its entries has. */
  public static long dueAt(Committed version, long usedBytes) {
    long cells = 0;
    for (StoredRows rows : version.tables().values()) {
      cells += (long) rows.size() * rows.store().stride();
    }
    return usedBytes + Math.max(cells, usedBytes + LEAST_BYTES);
  }

  private void mark(RowStore store) {
    for (int row = 0; row < store.size(); row++) {
      for (int column = 0; column < store.width() && store.diedAt(row) == 0; column++) {
        long code = store.cell(row, column);
        if (ValueDictionary.isEntry(code)) {
          used.set(ValueDictionary.entryOf(code));
        }
      }
    }
    cells += (long) store.live() * store.stride();
  }

  /** Whether a good part is unused, and there is room for a second copy of the rows. */
  public boolean isWorthwhile() {
    ValueDictionary dictionary = version.dictionary();
    long bytes = used.stream().mapToLong(dictionary::bytesOf).sum();
    return 3 * bytes < 2 * dictionary.bytes() && Heap.makeRoomFor(cells * Long.BYTES * 3 / 2);
  }

  /** The same rows under new codes, as the next version. Their indexes fill when next used. */
  public Committed renumbered() {
    ValueDictionary dictionary = new ValueDictionary();
    int[] entries = new int[version.texts()];
    used.stream()
        .forEach(
            entry ->
                entries[entry] =
                    ValueDictionary.entryOf(
                        dictionary.code(
                            version.dictionary().value(ValueDictionary.codeOf(entry)))));
    PSortedMap<Table, StoredRows> tables = Committed.noTables();
    for (Map.Entry<Table, StoredRows> table : version.tables().entrySet()) {
      RowStore old = table.getValue().store();
      RowStore store = old.copy(old.size(), version.stamp());
      store.recode(code -> ValueDictionary.codeOf(entries[ValueDictionary.entryOf(code)]));
      store.indexes().inherit(old.indexes());
      store.commit();
      tables = tables.plus(table.getKey(), StoredRows.of(store));
    }
    return new Committed(
        version.stamp() + 1, dictionary, dictionary.size(), tables, version.entries());
  }
}
