package dev.consort.engine.memory.tables;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Indexes;
import dev.consort.engine.memory.rows.KeyedRows;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A reader's search for the rows of one key, which compiles nothing and builds no index. */
public final class KeyLookup {
  /** So many rows that no index has are quicker to compare than to ask for one. */
  private static final int LONGEST_TAIL = 1024;

  private static final ThreadLocal<Probes> PROBES = ThreadLocal.withInitial(Probes::new);

  private final TableSpace space;
  private final TableRef table;
  private final int[] columns;
  private final IndexKey key;

  public KeyLookup(TableSpace space, Table table, List<Integer> columns) {
    this.space = space;
    this.table = space.ref(table);
    this.columns = new int[columns.size()];
    Arrays.setAll(this.columns, columns::get);
    this.key = IndexKey.ofColumns(this.columns);
  }

  public IndexKey key() {
    return key;
  }

  /** Gives false, and no row, if the writer's index is missing or far behind. */
  public boolean find(
      List<Type> types, @Nullable Object[] values, Consumer<@Nullable Object[]> rows) {
    if (table.size() == 0) {
      return true;
    }
    RowStore store = table.rows();
    Indexes indexes = store.indexesSoFar();
    KeyedRows keyed = indexes == null ? null : indexes.find(key);
    int covered = keyed == null ? 0 : Math.min(table.size(), keyed.index().indexedSoFar());
    if (table.size() - covered > LONGEST_TAIL) {
      return false;
    }
    Coding[] codings = Coding.of(types);
    long[][] wanted = new long[columns.length][1];
    for (int part = 0; part < columns.length; part++) {

      wanted[part][0] = codings[columns[part]].encode(values[part], space.dictionary());
    }
    if (keyed != null && covered > 0) {
      keyed.markUsed();
      int[] found = new int[1];
      keyed.index().findBefore(covered, wanted, 1, found, PROBES.get());
      for (int row = found[0]; row != HashIndex.NONE; row = keyed.index().next(row)) {
        give(store, row, codings, rows);
      }
    }
    for (int row = covered; row < table.size(); row++) {
      if (hasKey(store, row, wanted)) {
        give(store, row, codings, rows);
      }
    }
    return true;
  }

  private boolean hasKey(RowStore store, int row, long[][] wanted) {
    for (int part = 0; part < columns.length; part++) {
      if (store.cell(row, columns[part]) != wanted[part][0]) {
        return false;
      }
    }
    return true;
  }

  private void give(RowStore store, int row, Coding[] codings, Consumer<@Nullable Object[]> rows) {
    if (RowStore.isAlive(store.diedAt(row), space.stamp())) {
      @Nullable Object[] values = new Object[codings.length];
      for (int column = 0; column < values.length; column++) {
        values[column] = codings[column].decode(store.cell(row, column), space.dictionary());
      }
      rows.accept(values);
    }
  }
}
