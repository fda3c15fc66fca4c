package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.engine.memory.rows.Cores;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A term that is ready to run. The order of its atoms depends on their sizes, so it keeps a
 * pipeline for each mix of magnitudes that it has met. A small change is thus always where a join
 * starts.
 */
public final class CompiledTerm {
  /** As a field's column: the number of the atom's row in its store. */
  public static final int ROW_NUMBER = -2;

  /** A pipeline, and its cost for each row of the atom that it scans first, if it does. */
  private record Planned(Pipeline pipeline, @Nullable AtomRows scanned, double costPerRow) {
    boolean isWorthSharing(RowSink sink) {
      return scanned != null
          && scanned.count() > ScanOperator.SMALLEST_PART
          && scanned.count() * costPerRow >= sink.worthSharingFrom();
    }
  }

  private final Term term;
  private final boolean talliesByHead;
  private final TableSpace space;
  private final VectorPool batches;
  private final @Nullable AtomRows[] rows;
  private final Map<Long, Planned> byMagnitudes = new HashMap<>();
  private final Map<List<JoinOrder.Binding>, Pipeline> byOrder = new HashMap<>();
  private final @Nullable FewRowsCopy copy;
  private @Nullable JoinGraph graph;

  /** With {@code talliesByHead}, the head ends in the tally and weights are ignored. */
  public CompiledTerm(
      Term term, boolean talliesByHead, Resolver tables, TableSpace space, VectorPool batches) {
    this.term = term;
    this.talliesByHead = talliesByHead;
    this.space = space;
    this.batches = batches;
    this.copy = FewRowsCopy.of(term, talliesByHead, tables);
    this.rows = new AtomRows[term.atoms().size()];
    for (int atom = 0; atom < rows.length; atom++) {
      if (term.atoms().get(atom) instanceof Atom.Read read) {
        rows[atom] = AtomRows.of(read, tables);
      }
    }
  }

  /** Whether some atom has no row. */
  public boolean isEmpty() {
    for (int atom = 0; atom < rows.length; atom++) {
      AtomRows read = rows[atom];
      if (read != null && term.atoms().get(atom) instanceof Atom.Scan && read.count() == 0) {
        return true;
      }
    }
    return false;
  }

  public void run(RowSink sink) {
    long magnitudes = 0;
    for (int atom = 0; atom < rows.length; atom++) {
      AtomRows read = rows[atom];
      if (read != null && term.atoms().get(atom) instanceof Atom.Scan) {
        long count = read.count();
        if (count == 0) {
          return;
        }
        magnitudes = 31 * magnitudes + (Long.SIZE - Long.numberOfLeadingZeros(count)) / 3;
      }
    }
    if (copy != null && copy.applies()) {
      copy.run(term.coefficient(), space.stamp(), sink);
      return;
    }
    Planned planned = byMagnitudes.get(magnitudes);
    if (planned == null) {
      planned = plan();
      byMagnitudes.put(magnitudes, planned);
    }
    Pipeline pipeline = planned.pipeline();
    PipelineRun pass =
        new PipelineRun(space, ways(pipeline), new AtomicInteger(), sink, Cancellation.current());
    RegisterBatch batch = batches.borrow();
    try {
      if (planned.isWorthSharing(sink)) {
        share(pipeline, pass, batch);
      } else {
        push(pipeline, pass, batch);
      }
    } finally {
      batches.giveBack(batch);
    }
  }

  private Planned plan() {
    if (graph == null) {
      graph = new JoinGraph(term.conditions());
    }
    JoinGraph conditions = graph;
    boolean maintains = term.reads().anyMatch(read -> !read.table().isRows());
    JoinOrder order = JoinOrder.choose(term.atoms(), rows, conditions, space.writes() && maintains);
    Pipeline pipeline =
        byOrder.computeIfAbsent(
            order.bindings(), unused -> Pipeline.of(term, talliesByHead, rows, conditions, order));
    AtomRows scanned = pipeline.startsWithScan() ? rows[order.bindings().get(0).atom()] : null;
    return new Planned(pipeline, scanned, scanned == null ? 0 : order.cost() / scanned.count());
  }

  private PipelineRun.Way[][] ways(Pipeline pipeline) {
    PipelineRun.Way[][] ways = new PipelineRun.Way[rows.length][];
    for (int atom = 0; atom < ways.length; atom++) {
      IndexKey key = pipeline.keys()[atom];
      if (key != null) {
        ways[atom] = Objects.requireNonNull(rows[atom]).ways(key);
      }
    }
    return ways;
  }

  private void push(Pipeline pipeline, PipelineRun pass, RegisterBatch batch) {
    batch.begin(pass);
    batch.size = 1;
    batch.vector(RegisterBatch.WEIGHT)[0] = term.coefficient();
    pipeline.first().push(batch);
  }

  private void share(Pipeline pipeline, PipelineRun pass, RegisterBatch own) {
    ValueDictionary dictionary = space.dictionary();
    dictionary.expectThreads(true);
    try {
      Cores.run(
          core -> {
            RowSink.Share share = pass.sink().share();
            try {
              push(pipeline, pass.into(share), core == 0 ? own : new RegisterBatch(new Probes()));
              share.finish();
            } finally {
              // After a failure, the others stop at their next part.
              pass.parts().set(Integer.MAX_VALUE / 2);
            }
          });
    } finally {
      dictionary.expectThreads(false);
    }
  }
}
