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

/**
 * Goes through a table's rows a vector at a time, each with a living row of another that equals it.
 */
final class KeyedWalk {
  /** What to do with a vector of rows, and their twins or {@link HashIndex#NONE}. */
  interface Visitor {
    void visit(int[] rows, int[] twins, int count, HashIndex index);
  }

  private final TableSpace space;
  private final IndexKey key;
  private final Coding[] codings;
  private final long[][] keys;
  private int[] rows = {};
  private int[] twins = {};

  /** The tables are compared by their first columns. */
  KeyedWalk(List<Type> types, TableSpace space) {
    this.space = space;
    this.key = IndexKey.of(Expr.fields(0, types));
    this.codings = Coding.of(types);
    this.keys = new long[types.size()][];
  }

  /** Visits the rows of {@code walked} whose tally is below a bound. */
  void run(TableRef walked, long below, TableRef other, Visitor visitor) {
    RowStore store = walked.rows();
    int size = walked.size();
    makeRoom(Math.min(size, Probes.VECTOR));
    for (int first = 0; first < size; first += rows.length) {
      int count = list(store, first, Math.min(size, first + rows.length), below);
      if (count > 0) {
        // Asked for each vector, it takes in the last one's new rows while their slots are cached.
        HashIndex index = other.index(key);
        index.find(keys, count, twins, space.probes());
        space.firstLiving(index, twins, count);
        visitor.visit(rows, twins, count, index);
      }
    }
  }

  private int list(RowStore store, int first, int end, long below) {
    int count = 0;
    for (int row = first; row < end; row++) {
      long[] page = store.page(row);
      int start = store.offset(row);
      if (RowStore.isAlive(page[start + store.width() + 1], space.stamp())
          && page[start + store.width()] < below) {
        for (int column = 0; column < keys.length; column++) {
          keys[column][count] = codings[column].key(page[start + column], space.dictionary());
        }
        rows[count++] = row;
      }
    }
    return count;
  }

  private void makeRoom(int count) {
    if (rows.length < count) {
      int length = Math.min(Probes.VECTOR, 2 * count);
      Arrays.setAll(keys, column -> new long[length]);
      twins = new int[length];
      rows = new int[length];
    }
  }
}
