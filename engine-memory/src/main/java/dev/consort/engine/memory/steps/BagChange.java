package dev.consort.engine.memory.steps;

import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IntList;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;

/** Adds a netted change to a bag. */
public final class BagChange implements Runnable {
  private final TableRef bag;
  private final TableRef change;
  private final int width;
  private final TableSpace space;
  private final KeyedWalk walk;

  BagChange(Step.Apply apply, TableSpace space) {
    this.bag = space.ref(apply.bag());
    this.change = space.ref(apply.change());
    this.width = apply.types().size();
    this.space = space;
    this.walk = new KeyedWalk(apply.types(), space);
  }

  @Override
  public void run() {
    apply();
  }

  /** Gives the rows that it deleted, which may be fewer than the change asks for. */
  public IntList apply() {
    IntList deleted = new IntList();
    if (change.live() == 0) {
      return deleted;
    }
    RowStore rows = bag.toChange(width);
    RowStore changed = change.rows();
    walk.run(
        change,
        0,
        bag,
        (deletions, twins, count, index) -> {
          for (int at = 0; at < count; at++) {
            int copy = twins[at];
            for (long left = -changed.tally(deletions[at]); left > 0 && copy != HashIndex.NONE; ) {
              rows.delete(copy, space.stamp());
              deleted.add(copy);
              copy = --left > 0 ? space.firstLiving(index, copy) : HashIndex.NONE;
            }
          }
        });
    for (int row = 0; row < change.size(); row++) {
      long copies = RowStore.isAlive(changed.diedAt(row), space.stamp()) ? changed.tally(row) : 0;
      for (; copies > 0; copies--) {
        rows.appendCopy(changed, row, 1);
      }
    }
    return deleted;
  }
}
