package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.LongPages;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts a pipeline with every row of an atom. Threads that share it take a part at a time. */
record ScanOperator(AtomRows atom, LoadedCells loads, PipelineStage next) implements PipelineStage {
  static final int SMALLEST_PART = 256;

  @Override
  public void push(RegisterBatch start) {
    int ownParts = partsOf(atom.table());
    TableRef undone = atom.undone();
    int allParts = ownParts + (undone == null ? 0 : partsOf(undone));
    AtomicInteger parts = start.pass().parts();
    for (int part = parts.getAndIncrement(); part < allParts; part = parts.getAndIncrement()) {
      if (part < ownParts) {
        scan(start, atom.table(), part, atom.weighing());
      } else {
        scan(start, Objects.requireNonNull(undone), part - ownParts, Weighing.NEGATED_TALLY);
      }
    }
  }

  private static int partsOf(TableRef table) {
    return (table.size() + rowsPerPart(table) - 1) / rowsPerPart(table);
  }

  private static int rowsPerPart(TableRef table) {
    return table.size() > 8 * LongPages.RECORDS ? LongPages.RECORDS : SMALLEST_PART;
  }

  private void scan(RegisterBatch start, TableRef table, int part, Weighing weighing) {
    RowStore store = table.rows();
    int first = part * rowsPerPart(table);
    int end = Math.min(table.size(), first + rowsPerPart(table));
    long[] page = store.passingPage(first);
    start.pass().cancellation().check();
    for (; first < end; first += RegisterBatch.SIZE) {
      RegisterBatch out = start.deeper();
      listLiving(out, store, page, first, Math.min(end, first + RegisterBatch.SIZE));
      if (out.size > 0) {
        Arrays.fill(
            out.vector(RegisterBatch.WEIGHT), 0, out.size, start.vector(RegisterBatch.WEIGHT)[0]);
        loads.fill(out, table, page, weighing);
        next.push(out);
      }
    }
  }

  private static void listLiving(
      RegisterBatch out, RowStore store, long[] page, int first, int end) {
    long stamp = out.pass().space().stamp();
    int[] rows = out.rows;
    int count = 0;
    int stride = store.stride();
    for (int row = first, cell = store.offset(first) + stride - 1; row < end; cell += stride) {
      rows[count] = row++;
      count += RowStore.isAlive(page[cell], stamp) ? 1 : 0;
    }
    out.size = count;
  }
}
