package dev.consort.engine.memory.disk;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.ByteReading;
import dev.consort.engine.memory.rows.ByteWriting;
import dev.consort.engine.memory.rows.LoggedRows;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.StoredRows;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.pcollections.PSortedMap;

/**
 * What one commit did, as the log holds it:
 *
 * <pre>
 * new dictionary entries | catalog entries | for each changed table, whose rows it has and their change
 * </pre>
 */
final class CommitRecord {
  private static final int DROPPED = 0;
  private static final int NEW = 1;
  private static final int SAME = 2;
  private static final int MOVED = 3;

  private CommitRecord() {}

  /** About how many bytes it would take. */
  static long estimate(TableSpace space) {
    long cells = 0;
    for (TableRef ref : space.touched()) {
      RowStore store = ref.store();
      cells += ref.lasts() && store != null ? LoggedRows.cells(store) : 0;
    }
    return 2 * cells + space.newTextBytes();
  }

  static void write(TableSpace space, Map<String, String> entries, ByteWriting out) {
    space.dictionary().writeFrom(space.base().texts(), out);
    write(entries, out);
    for (TableRef ref : space.touched()) {
      if (!ref.lasts()) {
        continue;
      }
      write(ref.table(), out.number(1));
      RowStore store = ref.store();
      Table origin = ref.origin();
      if (store == null) {
        out.number(DROPPED);
        continue;
      } else if (origin == null) {
        out.number(NEW).number(store.width());
      } else if (origin.equals(ref.table())) {
        out.number(SAME);
      } else {
        write(origin, out.number(MOVED));
      }
      LoggedRows.write(store, out);
    }
    out.number(0);
  }

  /** The version after a commit. It changes the stores of the one before, which nobody may read. */
  static Committed replay(Committed before, ByteReading in) {
    long stamp = before.stamp() + 1;
    ValueDictionary dictionary = before.dictionary();
    dictionary.readMore(in);
    PSortedMap<String, String> entries = Committed.with(before.entries(), readEntries(in));
    PSortedMap<Table, StoredRows> tables = before.tables();
    while (in.count() != 0) {
      Table table = readTable(in);
      int kind = in.count();
      if (kind == DROPPED) {
        tables = tables.minus(table);
        continue;
      }
      RowStore store =
          kind == NEW
              ? new RowStore(in.count())
              : Objects.requireNonNull(before.tables().get(kind == SAME ? table : readTable(in)))
                  .store();
      LoggedRows.replay(store, in, stamp);
      store.commit();
      tables = tables.plus(table, StoredRows.of(store));
    }
    return new Committed(stamp, dictionary, dictionary.size(), tables, entries);
  }

  static void write(Table table, ByteWriting out) {
    out.text(table.node()).text(table.part());
  }

  static Table readTable(ByteReading in) {
    return new Table(in.text(), in.text());
  }

  static void write(Map<String, String> entries, ByteWriting out) {
    out.number(entries.size());
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      out.text(entry.getKey()).text(entry.getValue());
    }
  }

  static SortedMap<String, String> readEntries(ByteReading in) {
    SortedMap<String, String> entries = new TreeMap<>();
    for (int count = in.count(); count > 0; count--) {
      entries.put(in.text(), in.text());
    }
    return entries;
  }
}
