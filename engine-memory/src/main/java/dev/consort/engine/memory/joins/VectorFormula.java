package dev.consort.engine.memory.joins;

/** An expression's codes for all the rows of a batch, in one of the batch's own vectors. */
@FunctionalInterface
interface VectorFormula {
  long[] of(RegisterBatch batch);
}
