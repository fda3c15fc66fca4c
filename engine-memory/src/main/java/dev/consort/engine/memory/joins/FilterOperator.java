package dev.consort.engine.memory.joins;

/** Keeps the rows for which a condition is true. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FilterOperator(VectorFormula condition, int[] carried, PipelineStage next)
    implements PipelineStage {
  @Override
  public void push(RegisterBatch batch) {
    long[] truths = condition.of(batch);
    int kept = 0;
    for (int at = 0; at < batch.size; at++) {
      batch.rows[kept] = at;
      kept += truths[at] == 1 ? 1 : 0;
    }
    batch.keep(kept, carried);
    if (kept > 0) {
      next.push(batch);
    }
  }
}
