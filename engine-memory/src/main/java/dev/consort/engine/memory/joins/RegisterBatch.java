package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are passing one operator: a vector for each register that is in use. Its arrays are
 * made when first needed, and serve one pipeline after another on the same thread.
 */
final class RegisterBatch {
  static final int SIZE = Probes.VECTOR;

  /** The register of the rows' weights. */
  static final int WEIGHT = 0;

  final int[] rows = new int[SIZE];
  final int[] origins = new int[SIZE];
  final int[] cursors = new int[SIZE];
  final int[] waiting = new int[SIZE];
  final int[] previous = new int[SIZE];
  final int[] following = new int[SIZE];
  final long[] spare = new long[SIZE];
  final @Nullable Object[] values = new Object[SIZE];
  final Probes probes;

  int size;

  /** The row that an expression is being evaluated for. */
  int at;

  private long[] @Nullable [] vectors = new long[16][];
  private @Nullable RegisterBatch deeper;
  private @Nullable PipelineRun pass;

  RegisterBatch(Probes probes) {
    this.probes = probes;
  }

  long[] vector(int register) {
    if (register >= vectors.length) {
      vectors = Arrays.copyOf(vectors, 2 * register);
    }
    long[] vector = vectors[register];
    if (vector == null) {
      vector = new long[SIZE];
      vectors[register] = vector;
    }
    return vector;
  }

  PipelineRun pass() {
    return Objects.requireNonNull(pass);
  }

  ValueDictionary dictionary() {
    return pass().space().dictionary();
  }

  void begin(@Nullable PipelineRun begun) {
    pass = begun;
    size = 0;
  }

  /** An empty batch for the next operator to fill. */
  RegisterBatch deeper() {
    if (deeper == null) {
      deeper = new RegisterBatch(probes);
    }
    deeper.begin(pass);
    return deeper;
  }

  /** Lets go of the tables that the last pipeline read. */
  void end() {
    for (RegisterBatch each = this; each != null && each.pass != null; each = each.deeper) {
      each.pass = null;
    }
  }

  /** Keeps the rows at the first {@code count} of {@link #rows}, which ascend. */
  void keep(int count, int[] registers) {
    if (count < size) {
      for (int register : registers) {
        gather(vector(register), rows, count, vector(register));
      }
      size = count;
    }
  }

  static void gather(long[] from, int[] positions, int count, long[] into) {
    for (int at = 0; at < count; at++) {
      into[at] = from[positions[at]];
    }
  }
}
