package dev.consort.engine.memory.joins;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.engine.memory.tables.Lookup;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One thread's run of a pipeline.
 *
 * @param ways for each atom that is looked up, where its rows are found this time
 * @param parts hands out the parts of the first atom, which several threads may be sharing
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record PipelineRun(
    TableSpace space, Way[][] ways, AtomicInteger parts, RowSink sink, Cancellation cancellation) {

  /** An index, and how its rows count. */
  record Way(TableRef table, Lookup lookup, Weighing weighing) {}

  PipelineRun into(RowSink other) {
    return new PipelineRun(space, ways, parts, other, cancellation);
  }
}
