package dev.consort.engine.memory.steps;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;

/** Goes through a table's rows, each with the newest row of another table that equals it. */
final class KeyedWalk {
  /** What to do with a row, given the head of its chain in the other table's index. */
  interface Visitor {
    void visit(RowStore rows, int row, HashIndex index, int head);
  }

  private final TableSpace space;
  private final IndexKey key;
  private final Coding[] codings;
  private final long[][] keys;
  private int[] rows = {};
  private int[] heads = {};

  /** The tables are compared by their first columns. */
  KeyedWalk(List<Type> types, TableSpace space) {
    this.space = space;
    this.key = IndexKey.of(Expr.fields(0, types));
    this.codings = Coding.of(types);
    this.keys = new long[types.size()][];
  }

  /** Visits the rows of {@code walked} whose tally passes a test. */
  void run(TableRef walked, LongPredicate wanted, TableRef other, Visitor visitor) {
    RowStore store = walked.rows();
    int size = walked.size();
    makeRoom(Math.min(size, Probes.VECTOR));
    HashIndex index = null;
    for (int row = 0; row < size; ) {
      int count = 0;
      for (; row < size && count < rows.length; row++) {
        long[] page = store.page(row);
        int start = store.offset(row);
        if (RowStore.isAlive(page[start + store.width() + 1], space.stamp())
            && wanted.test(page[start + store.width()])) {
          for (int column = 0; column < keys.length; column++) {
            keys[column][count] = codings[column].key(page[start + column], space.dictionary());
          }
          rows[count++] = row;
        }
      }
      if (count > 0) {
        index = index == null ? other.index(key) : index;
        index.find(keys, count, heads, space.probes());
        for (int at = 0; at < count; at++) {
          visitor.visit(store, rows[at], index, heads[at]);
        }
      }
    }
  }

  private void makeRoom(int count) {
    if (rows.length < count) {
      int length = Math.min(Probes.VECTOR, 2 * count);
      Arrays.setAll(keys, column -> new long[length]);
      heads = new int[length];
      rows = new int[length];
    }
  }
}
