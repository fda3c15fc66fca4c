package dev.consort.engine.memory.joins;

import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.evaluation.TextOperations;

/** Gives a row for each piece of a text. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SplitOperator(
    Scalar<RegisterBatch> text,
    Scalar<RegisterBatch> separator,
    int[] carried,
    int piece,
    PipelineStage next)
    implements PipelineStage {

  @Override
  public void push(RegisterBatch in) {
    RegisterBatch out = in.deeper();
    for (int at = 0; at < in.size; at++) {
      in.at = at;
      for (String each : TextOperations.pieces((String) text.of(in), (String) separator.of(in))) {
        add(each, at, in, out);
      }
    }
    flush(in, out);
  }

  private void add(String value, int origin, RegisterBatch in, RegisterBatch out) {
    out.vector(piece)[out.size] = in.dictionary().code(value);
    out.origins[out.size++] = origin;
    if (out.size == RegisterBatch.SIZE) {
      flush(in, out);
    }
  }

  private void flush(RegisterBatch in, RegisterBatch out) {
    if (out.size > 0) {
      for (int register : carried) {
        RegisterBatch.gather(in.vector(register), out.origins, out.size, out.vector(register));
      }
      next.push(out);
      out.size = 0;
    }
  }
}
