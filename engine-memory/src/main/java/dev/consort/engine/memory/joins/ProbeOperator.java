package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.Lookup;
import dev.consort.engine.memory.tables.TableSpace;

/**
 * Joins each row with the rows of an atom that have its key. It takes one step along every chain in
 * turn, since the steps of one chain would each wait for memory.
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
        if (out.size + chains > RegisterBatch.SIZE) {
          flush(in, out, way);
        }
        chains = step(out, chains, way.lookup());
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

  /** Lists the row that each chain is at, and gives the number of chains that go on. */
  private static int step(RegisterBatch out, int chains, Lookup lookup) {
    HashIndex index = lookup.index();
    index.rows().readDeaths(out.cursors, chains, out.spare);
    index.readNext(out.cursors, chains, out.following);
    TableSpace space = out.pass().space();
    long stamp = space.stamp();
    int size = out.size;
    int left = 0;
    for (int chain = 0; chain < chains; chain++) {
      int row = out.cursors[chain];
      int origin = out.waiting[chain];
      int following = out.following[chain];
      int previous = row;
      if (RowStore.isAlive(out.spare[chain], stamp)) {
        out.rows[size] = row;
        out.origins[size++] = origin;
      } else if (space.writes()) {
        previous = index.passDead(out.previous[chain], row, space.horizon());
      }
      out.cursors[left] = following;
      out.waiting[left] = origin;
      out.previous[left] = previous;
      left += following != HashIndex.NONE ? 1 : 0;
    }
    out.size = size;
    return left;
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
