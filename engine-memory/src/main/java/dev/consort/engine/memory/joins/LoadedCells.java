package dev.consort.engine.memory.joins;

import dev.consort.algebra.Expr;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The cells that an operator takes from each row that it finds.
 *
 * @param columns a column, {@link Expr.Field#TALLY} or {@link CompiledTerm#ROW_NUMBER} for each
 *     register
 * @param isBefore whether the row is read as it was, and so has its weight as its tally
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record LoadedCells(int[] columns, int[] registers, boolean isBefore) {
  /** Fills a batch, whose weights are already there, for the rows that it lists. */
  void fill(RegisterBatch batch, TableRef table, long @Nullable [] onlyPage, Weighing weighing) {
    for (int load = 0; load < columns.length; load++) {
      long[] vector = batch.vector(registers[load]);
      if (columns[load] == CompiledTerm.ROW_NUMBER) {
        for (int at = 0; at < batch.size; at++) {
          vector[at] = batch.rows[at];
        }
      } else if (columns[load] != Expr.Field.TALLY) {
        cells(batch, table.rows(), onlyPage, columns[load], vector);
      } else if (isBefore && weighing == Weighing.ONE) {
        Arrays.fill(vector, 0, batch.size, 1);
      } else {
        tallies(batch, table, onlyPage, weighing, vector);
      }
    }
    if (weighing != Weighing.ONE) {
      long[] weights = batch.vector(RegisterBatch.WEIGHT);
      tallies(batch, table, onlyPage, weighing, batch.spare);
      for (int at = 0; at < batch.size; at++) {
        weights[at] = Math.multiplyExact(weights[at], batch.spare[at]);
      }
    }
  }

  private static void cells(
      RegisterBatch batch, RowStore store, long @Nullable [] onlyPage, int column, long[] vector) {
    int[] rows = batch.rows;
    for (int at = 0, size = batch.size; at < size; at++) {
      long[] page = onlyPage != null ? onlyPage : store.page(rows[at]);
      vector[at] = page[store.offset(rows[at]) + column];
    }
  }

  private static void tallies(
      RegisterBatch batch,
      TableRef table,
      long @Nullable [] onlyPage,
      Weighing weighing,
      long[] vector) {
    cells(batch, table.rows(), onlyPage, table.rows().width(), vector);
    table.restoreTallies(batch.rows, vector, batch.size);
    for (int at = 0; weighing == Weighing.NEGATED_TALLY && at < batch.size; at++) {
      vector[at] = -vector[at];
    }
  }
}
