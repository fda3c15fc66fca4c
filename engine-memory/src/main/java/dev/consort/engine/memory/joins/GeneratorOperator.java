package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.evaluation.TextOperations;
import dev.consort.engine.memory.rows.Coding;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Gives a row for each piece of a text, or each int of a range. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record GeneratorOperator(
    Function<RegisterBatch, Iterator<?>> values,
    Coding coding,
    int[] carried,
    int register,
    PipelineStage next)
    implements PipelineStage {

  static GeneratorOperator of(
      Atom.Generator generator,
      VectorFormulas formulas,
      int[] carried,
      int register,
      PipelineStage next) {
    Coding coding = Coding.of(List.of(generator.type()))[0];
    return new GeneratorOperator(values(generator, formulas), coding, carried, register, next);
  }

  private static Function<RegisterBatch, Iterator<?>> values(
      Atom.Generator generator, VectorFormulas formulas) {
    if (generator instanceof Atom.Range range) {
      Scalar<RegisterBatch> start = formulas.scalar(range.start());
      Scalar<RegisterBatch> end = formulas.scalar(range.end());
      return in ->
          start.of(in) instanceof Long first && end.of(in) instanceof Long past
              ? LongStream.range(first, past).iterator()
              : Collections.emptyIterator();
    }
    Atom.Split split = (Atom.Split) generator;
    Scalar<RegisterBatch> text = formulas.scalar(split.text());
    Scalar<RegisterBatch> separator = formulas.scalar(split.separator());
    return in -> TextOperations.pieces((String) text.of(in), (String) separator.of(in)).iterator();
  }

  @Override
  public void push(RegisterBatch in) {
    RegisterBatch out = in.deeper();
    for (int at = 0; at < in.size; at++) {
      in.at = at;
      for (Iterator<?> each = values.apply(in); each.hasNext(); ) {
        add(each.next(), at, in, out);
      }
    }
    flush(in, out);
  }

  private void add(Object value, int origin, RegisterBatch in, RegisterBatch out) {
    out.vector(register)[out.size] = coding.encode(value, in.dictionary());
    out.origins[out.size++] = origin;
    if (out.size == RegisterBatch.SIZE) {
      flush(in, out);
    }
  }

  private void flush(RegisterBatch in, RegisterBatch out) {
    if (out.size > 0) {
      for (int each : carried) {
        RegisterBatch.gather(in.vector(each), out.origins, out.size, out.vector(each));
      }
      next.push(out);
      out.size = 0;
    }
  }
}
