package dev.consort.engine.memory.steps;

import dev.consort.algebra.Expr;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.IntList;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;

/** Adds a netted change to a bag. */
final class BagChange implements Runnable {
  private final TableRef bag;
  private final TableRef change;
  private final Coding[] codings;
  private final IndexKey key;
  private final TableSpace space;

  BagChange(Step.Apply apply, TableSpace space) {
    this.bag = space.ref(apply.bag());
    this.change = space.ref(apply.change());
    this.codings = Coding.of(apply.types());
    this.key = IndexKey.of(Expr.fields(0, apply.types()));
    this.space = space;
  }

  @Override
  public void run() {
    apply();
  }

  /** Gives the rows that it deleted, which may be fewer than the change asks for. */
  IntList apply() {
    IntList deleted = new IntList();
    if (change.live() == 0) {
      return deleted;
    }
    RowStore rows = bag.toChange(codings.length);
    RowStore changed = change.rows();
    RowBuffer deletions = null;
    for (int row = 0; row < change.size(); row++) {
      if (weight(row) < 0) {
        if (deletions == null) {
          deletions =
              new RowBuffer(
                  codings.length,
                  (columns, copies, count) -> delete(columns, copies, count, deleted));
        }
        deletions.add(changed.page(row), changed.offset(row), -weight(row));
      }
    }
    if (deletions != null) {
      deletions.flush();
    }
    for (int row = 0; row < change.size(); row++) {
      for (long copies = weight(row); copies > 0; copies--) {
        rows.appendCopy(changed, row, 1);
      }
    }
    return deleted;
  }

  private long weight(int row) {
    RowStore changed = change.rows();
    return RowStore.isAlive(changed.diedAt(row), space.stamp()) ? changed.tally(row) : 0;
  }

  private void delete(long[][] columns, long[] copies, int count, IntList deleted) {

    HashIndex index = bag.index(key);
    int[] heads = new int[count];
    index.find(columns, count, heads, space.probes());
    for (int at = 0; at < count; at++) {
      int copy = heads[at];
      for (long left = copies[at]; left > 0; left--) {
        copy = space.firstLiving(index, copy);
        if (copy == HashIndex.NONE) {
          break;
        }
        bag.rows().delete(copy, space.stamp());
        deleted.add(copy);
      }
    }
  }
}
