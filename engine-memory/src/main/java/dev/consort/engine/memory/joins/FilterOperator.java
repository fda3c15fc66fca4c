package dev.consort.engine.memory.joins;

/** Keeps the rows for which some conditions are true. Each sees only what those before it kept. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FilterOperator(VectorFormula[] conditions, int[] carried, PipelineStage next)
    implements PipelineStage {
  @Override
  public void push(RegisterBatch batch) {
    for (VectorFormula condition : conditions) {
      long[] truths = condition.of(batch);
      int kept = 0;
      for (int at = 0; at < batch.size; at++) {
        batch.rows[kept] = at;
        kept += truths[at] == 1 ? 1 : 0;
      }
      if (kept == 0) {
        return;
      }
      batch.keep(kept, carried);
    }
    next.push(batch);
  }
}
