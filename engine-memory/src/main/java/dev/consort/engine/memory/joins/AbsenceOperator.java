package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.tables.TableSpace;

/** Keeps the rows whose key no living row of an atom has. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record AbsenceOperator(int atom, KeyFormulas keys, int[] carried, PipelineStage next)
    implements PipelineStage {

  @Override
  public void push(RegisterBatch batch) {
    TableSpace space = batch.pass().space();
    for (PipelineRun.Way way : batch.pass().ways()[atom]) {
      HashIndex index = way.lookup().index();
      int[] found = batch.deeper().cursors;
      keys.find(way.lookup(), keys.of(batch), batch, found);
      int kept = 0;
      for (int at = 0; at < batch.size; at++) {
        batch.rows[kept] = at;
        kept += space.firstLiving(index, found[at]) == HashIndex.NONE ? 1 : 0;
      }
      batch.keep(kept, carried);
    }
    if (batch.size > 0) {
      next.push(batch);
    }
  }
}
