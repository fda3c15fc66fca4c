package dev.consort.engine.memory.joins;

/** Ends a pipeline: computes the head, and hands it to the sink with its tally. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record HeadOperator(VectorFormula[] head, VectorFormula tally) implements PipelineStage {
  @Override
  public void push(RegisterBatch batch) {
    long[][] columns = new long[head.length][];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = head[column].of(batch);
    }
    batch.pass().sink().accept(columns, tally.of(batch), batch.size);
  }
}
