package dev.consort.engine.memory.steps;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Netting;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.IntList;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a change of counts to a set. The change is not netted first: each of its rows goes straight
 * to the stored row's count, and only those that the set lacks are gathered.
 */
final class SetChange implements Runnable {
  /** Each row waits for memory twice, so less work than usual pays for a second thread. */
  private static final double WORTH_SHARING = 2000;

  private final TableRef set;
  private final Producer counts;
  private final TableRef change;
  private final Coding[] codings;
  private final IndexKey key;
  private final TableSpace space;

  SetChange(Step.Recount recount, QueryCompiler queries) {
    List<Type> types = recount.counts().types();
    this.space = queries.space();
    this.set = space.ref(recount.set());
    this.counts = queries.compileToChange(recount.set(), recount.counts());
    this.change = space.ref(recount.change());
    this.codings = Coding.of(types);
    this.key = IndexKey.of(Expr.fields(0, types));
  }

  @Override
  public void run() {
    Counting counting = new Counting();
    counts.run(counting);
    change.set(counting.finish());
  }

  private final class Counting implements RowSink {
    private final RowStore rows = set.toChange(codings.length);
    private final HashIndex index = set.index(key);

    /** The stored rows whose count has been zero at some point. */
    private final IntList emptied = new IntList();

    private @Nullable Netting lacking;

    @Override
    public void accept(long[][] columns, long[] weights, int count) {
      add(columns, weights, count, space.probes());
    }

    @Override
    public double worthSharingFrom() {
      return WORTH_SHARING;
    }

    @Override
    public Share share() {
      Probes own = new Probes();
      return (columns, weights, count) -> add(columns, weights, count, own);
    }

    private void add(long[][] columns, long[] weights, int count, Probes probes) {

      int[] twins = new int[count];
      index.find(columns, count, twins, probes);
      space.firstLiving(index, twins, count, probes);

      long[] gains = new long[count];
      int[] others = probes.places;
      int found = 0;
      for (int at = 0; at < count; at++) {
        int twin = twins[at];
        others[at - found] = at;
        twins[found] = twin;
        gains[found] = weights[at];
        found += twin == HashIndex.NONE ? 0 : 1;
      }
      if (found > 0) {
        synchronized (this) {
          rows.addToTallies(twins, gains, found, emptied);
        }
      }
      if (found < count) {
        long[][] missing = new long[columns.length][];
        for (int column = 0; column < missing.length; column++) {
          missing[column] = pick(columns[column], others, count - found);
        }
        gather(missing, pick(weights, others, count - found));
      }
    }

    private synchronized void gather(long[][] columns, long[] weights) {
      if (lacking == null) {
        lacking = new Netting(codings.length, false, space.probes());
      }
      lacking.accept(columns, weights, weights.length);
    }

    /** Gives the rows that came and went. */
    RowStore finish() {
      RowStore changed = new RowStore(codings.length);
      for (int each = 0; each < emptied.size(); each++) {
        int row = emptied.get(each);
        if (rows.tally(row) == 0 && rows.diedAt(row) == 0) {
          rows.delete(row, space.stamp());
          changed.appendCopy(rows, row, -1);
        }
      }
      RowStore come = lacking == null ? null : lacking.finish();
      for (int row = 0; come != null && row < come.size(); row++) {
        if (come.diedAt(row) == 0) {
          rows.appendCopy(come, row, come.tally(row));
          changed.appendCopy(come, row, 1);
        }
      }
      return changed;
    }
  }

  private static long[] pick(long[] vector, int[] positions, int count) {
    long[] picked = new long[count];
    for (int at = 0; at < count; at++) {
      picked[at] = vector[positions[at]];
    }
    return picked;
  }
}
