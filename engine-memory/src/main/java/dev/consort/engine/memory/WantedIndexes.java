package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Indexing;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.StoredRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The indexes that readers have asked for. Only one thread may change a store's indexes, so they
 * are built between writes, under this object's lock.
 */
final class WantedIndexes {
  /** Readers may not fill the heap with indexes of one table. */
  private static final int MOST_PER_TABLE = 8;

  private final Map<Table, Set<IndexKey>> granted = new HashMap<>();
  private final Set<Wish> waiting = new LinkedHashSet<>();

  private record Wish(Table table, IndexKey key) {}

  private record Means(ValueDictionary dictionary, long horizon, Probes probes)
      implements Indexing {}

  void add(Table table, IndexKey key) {
    Set<IndexKey> keys = granted.computeIfAbsent(table, unused -> new HashSet<>());
    if (keys.contains(key) || (keys.size() < MOST_PER_TABLE && keys.add(key))) {
      waiting.add(new Wish(table, key));
    }
  }

  /** While nobody writes. Writes then keep the indexes up, for as long as they are used. */
  void build(Committed latest, LongSupplier oldestReader) {
    for (Wish wish : waiting) {
      StoredRows rows = latest.tables().get(wish.table());
      try {
        if (rows != null) {
          var means = new Means(latest.dictionary(), oldestReader.getAsLong(), new Probes());
          rows.store().indexes().by(wish.key()).use(rows.size(), means);
        }
      } catch (ConsortException | OutOfMemoryError noRoom) {
        // Readers go on scanning the table.
      }
    }
    waiting.clear();
  }
}
