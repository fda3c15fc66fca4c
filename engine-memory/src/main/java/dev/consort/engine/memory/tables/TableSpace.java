package dev.consort.engine.memory.tables;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.Clustering;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.Indexes;
import dev.consort.engine.memory.rows.Indexing;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/**
 * The tables as one transaction sees them. A reader has a space of its own. The writer keeps its
 * space from one transaction to the next, and with it the plans that were compiled against it.
 */
public final class TableSpace implements Indexing {
  private static final Table LOCAL = new Table("", "local");

  private final boolean writes;
  private final ValueDictionary dictionary;
  private final Map<Table, TableRef> refs = new HashMap<>();
  private final List<TableRef> touched = new ArrayList<>();
  private final Set<RowStore> enlisted = new HashSet<>();
  private final List<Runnable> undoings = new ArrayList<>();
  private Predicate<String> discarded = node -> false;
  private final List<HashIndex> behind = new ArrayList<>();
  private Committed base;
  private long stamp;
  private long horizon;
  private long textBytesBefore;
  private @Nullable Probes probes;

  private TableSpace(Committed base, boolean writes) {
    this.base = base;
    this.writes = writes;
    this.dictionary = writes ? base.dictionary() : base.dictionary().extended(base.texts());
    this.stamp = base.stamp();
    this.horizon = base.stamp();
  }

  public static TableSpace ofReader(Committed version) {
    return new TableSpace(version, false);
  }

  public static TableSpace ofWriter(Committed latest) {
    return new TableSpace(latest, true);
  }

  /** Begins a write, beside readers of which none is older than {@code oldestReader}. */
  public void begin(long oldestReader) {
    stamp = base.stamp() + 1;
    horizon = oldestReader;
    discarded = node -> false;
    textBytesBefore = dictionary.bytes();
  }

  public boolean writes() {
    return writes;
  }

  /** The version that it started from. */
  public Committed base() {
    return base;
  }

  /** It sees the rows that have not died by this stamp, and deletes rows with it. */
  public long stamp() {
    return stamp;
  }

  @Override
  public long horizon() {
    return horizon;
  }

  @Override
  public ValueDictionary dictionary() {
    return dictionary;
  }

  @Override
  public Probes probes() {
    if (probes == null) {
      probes = new Probes();
    }
    return probes;
  }

  public TableRef ref(Table table) {
    TableRef ref = refs.get(table);
    if (ref == null) {
      ref = new TableRef(this, table, writes && !table.isScratch());
      ref.reset(table.isScratch() ? null : base.tables().get(table), writes);
      refs.put(table, ref);
    }
    return ref;
  }

  /** Says of which nodes the change need not outlive this transaction. */
  public void discardChangesOf(Predicate<String> nodes) {
    discarded = nodes;
  }

  boolean discards(Table table) {
    return table.isChange() && discarded.test(table.node());
  }

  /** A table that only one query knows. */
  public TableRef local() {
    return new TableRef(this, LOCAL, false);
  }

  /** The first row of a chain that this transaction sees, or {@link HashIndex#NONE}. */
  public int firstLiving(HashIndex index, int head) {
    int row = head;
    for (int previous = HashIndex.NONE;
        row != HashIndex.NONE && !RowStore.isAlive(index.rows().diedAt(row), stamp);
        row = index.next(row)) {
      previous = writes ? index.passDead(previous, row, horizon) : previous;
    }
    return row;
  }

  /** Moves each of some heads of chains on to the first row that this transaction sees. */
  public void firstLiving(HashIndex index, int[] heads, int count, Probes room) {
    int[] dead = room.rows;
    int[] places = room.places;
    int pending = 0;
    for (int at = 0; at < count; at++) {
      if (heads[at] != HashIndex.NONE && !RowStore.isAlive(index.rows().diedAt(heads[at]), stamp)) {
        places[pending] = at;
        dead[pending++] = heads[at];
      }
    }
    // Most dead heads end their chains, and finding that out for all at once overlaps the misses.
    index.readNext(dead, pending, dead);
    for (int each = 0; each < pending; each++) {
      int at = places[each];
      heads[at] = dead[each] == HashIndex.NONE ? HashIndex.NONE : firstLiving(index, heads[at]);
    }
  }

  /** The tables that this transaction has changed. */
  public List<TableRef> touched() {
    return touched;
  }

  void touched(TableRef ref) {
    touched.add(ref);
  }

  /** Has a store commit or roll back with the transaction, though none of its rows may change. */
  void enlist(RowStore store) {
    if (store.committedSize() > 0 && writes) {
      enlisted.add(store);
    }
  }

  /** About how much this transaction has added to the dictionary. */
  public long newTextBytes() {
    return dictionary.bytes() - textBytesBefore;
  }

  /** Has something done if this transaction is taken back. */
  public void onRollBack(Runnable undoing) {
    undoings.add(undoing);
  }

  /** Before a commit: sheds dead rows where they have piled up, and sees to the indexes. */
  public void tidy() {
    for (TableRef ref : touched) {
      RowStore store = ref.store();
      if (store == null || !ref.lasts()) {
        continue;
      }
      if (store.isCluttered()
          && Heap.makeRoomFor((long) store.live() * store.stride() * Long.BYTES)) {
        RowStore living = store.copy(store.size(), stamp);
        living.indexes().inherit(store.indexes());
        ref.set(Clustering.of(living, stamp, this));
      }
      Indexes indexes = ref.rows().indexesSoFar();
      if (indexes != null) {
        indexes.tidy(this, behind);
      }
    }
  }

  /** Whether {@link #tidy} has left indexes far behind. */
  public boolean hasIndexesBehind() {
    return !behind.isEmpty();
  }

  /** It changes nothing that a record of the log holds, so another thread may be writing that. */
  public void catchUpIndexes() {
    behind.forEach(index -> index.catchUp(index.rows().size(), horizon, probes()));
  }

  /** The version that committing would give. */
  public Committed next(PSortedMap<String, String> entries) {
    PSortedMap<Table, StoredRows> tables = base.tables();
    for (TableRef ref : touched) {
      RowStore store = ref.store();
      if (ref.lasts()) {
        tables =
            store == null
                ? tables.minus(ref.table())
                : tables.plus(ref.table(), StoredRows.of(store));
      }
    }
    return new Committed(stamp, dictionary, dictionary.size(), tables, entries);
  }

  public void commit(Committed next) {
    for (TableRef ref : touched) {
      RowStore store = ref.store();
      if (store != null && ref.lasts()) {
        store.commit();
      }
      ref.committed(stamp);
    }
    enlisted.forEach(RowStore::commit);
    base = next;
    forget();
  }

  public void rollBack() {
    for (TableRef ref : touched) {
      StoredRows before = ref.lasts() ? base.tables().get(ref.table()) : null;
      ref.reset(before, true);
      if (before != null) {
        before.store().rollBack();
      }
    }
    enlisted.forEach(RowStore::rollBack);
    undoings.forEach(Runnable::run);
    dictionary.truncate(base.texts());
    forget();
  }

  private void forget() {
    touched.clear();
    enlisted.clear();
    behind.clear();
    undoings.clear();
  }
}
