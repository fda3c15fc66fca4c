package dev.consort.engine.memory.joins;

/** One stage of a pipeline, which hands its rows to the next. It holds no state of a run. */
interface PipelineStage {
  /** It may overwrite the batch. */
  void push(RegisterBatch batch);
}
