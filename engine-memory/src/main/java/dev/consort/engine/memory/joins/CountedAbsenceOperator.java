package dev.consort.engine.memory.joins;

import java.util.Arrays;

/**
 * Keeps the rows whose matches in an atom weigh nothing. It serves where more than a key must
 * match, or where the atom is read as it was.
 *
 * @param matching a pipeline of its own, which gives each match's {@code position} and weight
 * @param copied the registers that it reads
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record CountedAbsenceOperator(
    PipelineStage matching, int[] copied, int position, int[] carried, PipelineStage next)
    implements PipelineStage {

  @Override
  public void push(RegisterBatch batch) {
    long[] sums = batch.vector(position);
    Arrays.fill(sums, 0, batch.size, 0);
    RegisterBatch asking = batch.deeper();
    asking.begin(
        batch
            .pass()
            .into(
                (columns, weights, count) -> {
                  for (int at = 0; at < count; at++) {
                    sums[(int) columns[0][at]] += weights[at];
                  }
                }));
    asking.size = batch.size;
    for (int register : copied) {
      System.arraycopy(batch.vector(register), 0, asking.vector(register), 0, batch.size);
    }
    long[] positions = asking.vector(position);
    for (int at = 0; at < batch.size; at++) {
      positions[at] = at;
    }
    Arrays.fill(asking.vector(RegisterBatch.WEIGHT), 0, batch.size, 1);
    matching.push(asking);

    int kept = 0;
    for (int at = 0; at < batch.size; at++) {
      batch.rows[kept] = at;
      kept += sums[at] <= 0 ? 1 : 0;
    }
    batch.keep(kept, carried);
    if (kept > 0) {
      next.push(batch);
    }
  }
}
