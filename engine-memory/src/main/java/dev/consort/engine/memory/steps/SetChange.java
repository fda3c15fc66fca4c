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
          weight -> true,
          set,
          (counts, row, index, head) -> {
            int old = space.firstLiving(index, head);
            long count = counts.tally(row);
            boolean isNew = old == HashIndex.NONE;
            if (!isNew) {
              count = Math.addExact(count, rows.tally(old));
              rows.delete(old, space.stamp());
            }
            if (count != 0) {
              // A row that stays keeps its own values, which need only equal the change's.
              rows.appendCopy(isNew ? counts : rows, isNew ? row : old, count);
            }
            if (isNew || count == 0) {
              changed.appendCopy(counts, row, count == 0 ? -1 : 1);
            }
          });
    }
    change.set(changed);
  }
}
