package dev.consort.engine.memory.steps;

import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;

/** Adds a netted change of counts to a set, and notes the rows that come and go, in one pass. */
final class SetChange implements Runnable {
  private final TableRef set;
  private final TableRef moved;
  private final TableRef change;
  private final int width;
  private final TableSpace space;
  private final KeyedWalk walk;

  SetChange(Step.Recount recount, TableSpace space) {
    this.set = space.ref(recount.set());
    this.moved = space.ref(recount.moved());
    this.change = space.ref(recount.change());
    this.width = recount.types().size();
    this.space = space;
    this.walk = new KeyedWalk(recount.types(), space);
  }

  @Override
  public void run() {
    RowStore changed = new RowStore(width);
    if (moved.live() > 0) {
      RowStore rows = set.toChange(width);
      walk.run(
          moved,
          Long.MAX_VALUE,
          set,
          (counted, twins, count, index) -> add(counted, twins, count, rows, changed));
    }
    change.set(changed);
  }

  private void add(int[] counted, int[] twins, int count, RowStore rows, RowStore changed) {
    RowStore counts = moved.rows();
    long[] tallies = new long[count];
    int staying = 0;
    for (int at = 0; at < count; at++) {
      int row = counted[at];
      int twin = twins[at];
      long tally = Math.addExact(counts.tally(row), twin == HashIndex.NONE ? 0 : rows.tally(twin));
      if (twin == HashIndex.NONE) {
        rows.appendCopy(counts, row, tally);
        changed.appendCopy(counts, row, 1);
      } else if (tally == 0) {
        rows.delete(twin, space.stamp());
        changed.appendCopy(rows, twin, -1);
      } else {
        twins[staying] = twin;
        tallies[staying++] = tally;
      }
    }
    if (staying > 0) {
      rows.recount(twins, tallies, staying);
    }
  }
}
