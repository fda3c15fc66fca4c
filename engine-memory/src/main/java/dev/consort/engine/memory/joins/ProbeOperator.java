package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableSpace;

/**
 * Joins each row with the rows of an atom that have its key. Where a chain jumps, it turns to the
 * next chain, since the jumps of one would each wait for memory.
 *
 * @param carried the registers that later operators still need
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ProbeOperator(
    int atom, KeyFormulas keys, int[] carried, LoadedCells loads, PipelineStage next)
    implements PipelineStage {

  @Override
  public void push(RegisterBatch in) {
    long[][] wanted = keys.of(in);
    for (PipelineRun.Way way : in.pass().ways()[atom]) {
      RegisterBatch out = in.deeper();
      keys.find(way.lookup(), wanted, in, out.cursors);
      int chains = listFound(out, in.size);
      while (chains > 0) {
        chains = step(in, out, chains, way);
      }
      flush(in, out, way);
    }
  }

  private static int listFound(RegisterBatch out, int size) {
    int count = 0;
    for (int at = 0; at < size; at++) {
      int found = out.cursors[at];
      out.cursors[count] = found;
      out.waiting[count] = at;
      out.previous[count] = HashIndex.NONE;
      count += found != HashIndex.NONE ? 1 : 0;
    }
    return count;
  }

  /** Lists the rows that each chain has side by side, and gives the number of chains that go on. */
  private int step(RegisterBatch in, RegisterBatch out, int chains, PipelineRun.Way way) {
    HashIndex index = way.lookup().index();
    index.rows().readDeaths(out.cursors, chains, out.spare);
    index.readNext(out.cursors, chains, out.following);
    int left = 0;
    for (int chain = 0; chain < chains; chain++) {
      if (out.size == RegisterBatch.SIZE) {
        flush(in, out, way);
      }
      int following = listRun(out, chain, index);
      out.cursors[left] = following;
      out.waiting[left] = out.waiting[chain];
      out.previous[left] = out.previous[chain];
      left += following != HashIndex.NONE ? 1 : 0;
    }
    return left;
  }

  /** Follows a chain while its rows are neighbours and the batch has room. Gives its next row. */
  private static int listRun(RegisterBatch out, int chain, HashIndex index) {
    TableSpace space = out.pass().space();
    RowStore store = index.rows();
    long stamp = space.stamp();
    int origin = out.waiting[chain];
    int previous = out.previous[chain];
    int size = out.size;
    int following = out.following[chain];
    for (int row = out.cursors[chain]; ; following = index.next(--row)) {
      if (RowStore.isAlive(store.diedAt(row), stamp)) {
        out.rows[size] = row;
        out.origins[size++] = origin;
        previous = row;
      } else if (space.writes()) {
        previous = index.passDead(previous, row, space.horizon());
      }
      if (following != row - 1 || row == 0 || size == RegisterBatch.SIZE) {
        break;
      }
    }
    out.size = size;
    out.previous[chain] = previous;
    return following;
  }

  private void flush(RegisterBatch in, RegisterBatch out, PipelineRun.Way way) {
    if (out.size > 0) {
      in.pass().cancellation().check();
      for (int register : carried) {
        RegisterBatch.gather(in.vector(register), out.origins, out.size, out.vector(register));
      }
      loads.fill(out, way.table(), null, way.weighing());
      next.push(out);
      out.size = 0;
    }
  }
}
