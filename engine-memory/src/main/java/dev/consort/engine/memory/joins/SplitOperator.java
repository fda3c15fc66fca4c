package dev.consort.engine.memory.joins;

import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.evaluation.TextOperations;

/** Gives a row for each piece of a text. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SplitOperator(
    Scalar<Batch> text, Scalar<Batch> separator, int[] carried, int piece, Operator next)
    implements Operator {

  @Override
  public void push(Batch in) {
    Batch out = in.deeper();
    for (int at = 0; at < in.size; at++) {
      in.at = at;
      for (String each : TextOperations.pieces((String) text.of(in), (String) separator.of(in))) {
        add(each, at, in, out);
      }
    }
    flush(in, out);
  }

  private void add(String value, int origin, Batch in, Batch out) {
    out.vector(piece)[out.size] = in.dictionary().code(value);
    out.origins[out.size++] = origin;
    if (out.size == Batch.SIZE) {
      flush(in, out);
    }
  }

  private void flush(Batch in, Batch out) {
    if (out.size > 0) {
      for (int register : carried) {
        Batch.gather(in.vector(register), out.origins, out.size, out.vector(register));
      }
      next.push(out);
      out.size = 0;
    }
  }
}
