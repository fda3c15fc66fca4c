package dev.consort.engine.memory.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The indexes that plans have asked a store for, and what is known of its keys. */
public final class Indexes {
  /** No index is left further behind, so that no write pays for many earlier ones. */
  private static final int LONGEST_LAG = 256;

  private static final int FAR_BEHIND = 2048;

  private static final KeyedRows[] NONE = {};

  private final RowStore rows;
  private volatile KeyedRows[] all = NONE;
  private volatile Map<IndexKey, Fanout> fanouts = Map.of();
  private long deadRowsPassed;
  private long unsavedRows;

  Indexes(RowStore rows) {
    this.rows = rows;
  }

  /** Any thread may ask. */
  public @Nullable KeyedRows find(IndexKey key) {
    for (KeyedRows each : all) {
      if (each.key().equals(key)) {
        return each;
      }
    }
    return null;
  }

  /** The index by a key, made if need be and maintained from then on. */
  public KeyedRows by(IndexKey key) {
    KeyedRows found = find(key);
    if (found == null) {
      found = new KeyedRows(rows, key, 0);
      KeyedRows[] more = Arrays.copyOf(all, all.length + 1);
      more[all.length] = found;
      all = more;
      unsavedRows += key.isComputed() ? 0 : rows.size();
    }
    return found;
  }

  /** Any thread may ask. */
  public @Nullable Fanout fanout(IndexKey key) {
    return fanouts.get(key);
  }

  public void record(IndexKey key, Fanout fanout) {
    Map<IndexKey, Fanout> more = new LinkedHashMap<>(fanouts);
    more.put(key, fanout);
    fanouts = more;
    unsavedRows += key.isComputed() ? 0 : rows.size() / 4;
  }

  /** About how many rows the next process would have to read again, short of a checkpoint. */
  public long unsavedRows() {
    return unsavedRows;
  }

  /** Notes that a lookup walked past a dead row that some reader may still see. */
  void passedDeadRow() {
    deadRowsPassed++;
  }

  long deadRowsPassed() {
    return deadRowsPassed;
  }

  /**
   * Before a commit: drops the indexes that nothing uses, and keeps the others near the rows. A
   * plain index that is far behind is left in {@code behind}, to catch up while the log is written.
   */
  public void tidy(Indexing indexing, List<HashIndex> behind) {
    for (KeyedRows each : all) {
      if (rows.size() - each.index().indexed() <= LONGEST_LAG) {
        continue;
      }
      if (each.isIdle() && each.index().indexed() <= rows.committedSize()) {
        all = Arrays.stream(all).filter(other -> other != each).toArray(KeyedRows[]::new);
      } else if (!each.key().isComputed() && rows.size() - each.index().indexed() > FAR_BEHIND) {
        behind.add(each.index());
      } else {
        each.catchUp(rows.size(), indexing);
      }
    }
  }

  /** Takes on the keys of the store that this one is a copy of. */
  public void inherit(Indexes original) {
    fanouts = original.fanouts;
    for (KeyedRows each : original.all) {
      if (!each.isIdle()) {
        by(each.key());
      }
    }
  }

  /** For a {@linkplain RowStore#fork fork}: finds its first rows by the original's indexes. */
  void restOn(Indexes original) {
    fanouts = original.fanouts;
    List<KeyedRows> resting = new ArrayList<>();
    for (KeyedRows each : original.all) {
      int covered =
          each.key().isComputed() ? 0 : Math.min(rows.size(), each.index().indexedSoFar());
      if (covered > 0) {
        KeyedRows own = new KeyedRows(rows, each.key(), covered);
        own.index().restOn(each.index());
        resting.add(own);
      }
    }
    all = resting.toArray(NONE);
  }

  void commit() {
    for (KeyedRows each : all) {
      each.commit();
    }
  }

  void rollBack() {
    for (KeyedRows each : all) {
      each.rollBack();
    }
  }

  /** Computed keys are left out, as they would tie the file to the algebra. */
  void save(Saving out) {
    ByteWriting contents = out.contents();
    List<KeyedRows> plain = Stream.of(all).filter(each -> !each.key().isComputed()).toList();
    contents.number(plain.size());
    for (KeyedRows each : plain) {
      write(each.key(), contents);
      each.index().save(out);
    }
    List<IndexKey> sampled = fanouts.keySet().stream().filter(key -> !key.isComputed()).toList();
    contents.number(sampled.size());
    for (IndexKey key : sampled) {
      Fanout fanout = Objects.requireNonNull(fanouts.get(key));
      write(key, contents);
      contents.number(Double.doubleToLongBits(fanout.rowsPerKey())).number(fanout.among());
    }
    unsavedRows = 0;
  }

  void unload() {
    for (KeyedRows each : all) {
      if (!each.key().isComputed()) {
        each.index().unload();
      }
    }
  }

  boolean isEmpty() {
    return all.length == 0;
  }

  void open(Opening in) {
    ByteReading contents = in.contents();
    for (int count = contents.count(); count > 0; count--) {
      by(readKey(contents)).index().open(in);
    }
    for (int count = contents.count(); count > 0; count--) {
      record(
          readKey(contents),
          new Fanout(Double.longBitsToDouble(contents.number()), contents.count()));
    }
    unsavedRows = 0;
  }

  private static void write(IndexKey key, ByteWriting out) {
    out.number(key.columns().length);
    for (int column : key.columns()) {
      out.number(column);
    }
  }

  private static IndexKey readKey(ByteReading in) {
    int[] columns = new int[in.count()];
    for (int key = 0; key < columns.length; key++) {
      columns[key] = in.count();
    }
    return IndexKey.ofColumns(columns);
  }
}
