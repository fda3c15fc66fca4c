package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.tables.Lookup;
import dev.consort.engine.memory.tables.TableRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an atom reads.
 *
 * @param undone the change that is taken from them, for an atom that reads them as they were
 */
record AtomRows(TableRef table, Weighing weighing, @Nullable TableRef undone) {
  static AtomRows of(Atom.Read read, Resolver tables) {
    return new AtomRows(
        tables.ref(read.table()),
        read.reading() == Atom.Reading.WEIGHTED && read instanceof Atom.Scan
            ? Weighing.TALLY
            : Weighing.ONE,
        read.reading() == Atom.Reading.BEFORE
            ? tables.ref(Table.change(read.table().node()))
            : null);
  }

  long count() {
    return (long) table.live() + (undone == null ? 0 : undone.live());
  }

  double fanout(IndexKey key) {
    return table.live() == 0 ? 1 : table.fanout(key);
  }

  PipelineRun.Way[] ways(IndexKey key) {
    List<PipelineRun.Way> ways = new ArrayList<>(2);
    add(table, weighing, key, ways);
    if (undone != null) {
      add(undone, Weighing.NEGATED_TALLY, key, ways);
    }
    return ways.toArray(new PipelineRun.Way[0]);
  }

  private static void add(
      TableRef table, Weighing weighing, IndexKey key, List<PipelineRun.Way> ways) {
    if (table.live() > 0) {
      for (Lookup lookup : table.lookups(key)) {
        ways.add(new PipelineRun.Way(table, lookup, weighing));
      }
    }
  }
}
