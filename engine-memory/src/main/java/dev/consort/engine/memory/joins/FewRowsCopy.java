package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A term that only copies columns of one table. For a few rows, as in a diff or a round of a small
 * recursion, doing that directly takes less time than to plan or start a pipeline.
 */
final class FewRowsCopy {
  private static final int MOST_ROWS = 64;

  private final TableRef table;
  private final List<Expr> head;
  private final boolean talliesByHead;

  private FewRowsCopy(TableRef table, List<Expr> head, boolean talliesByHead) {
    this.table = table;
    this.head = head;
    this.talliesByHead = talliesByHead;
  }

  /** Null for any other term. */
  static @Nullable FewRowsCopy of(Term term, boolean talliesByHead, Resolver tables) {
    if (term.atoms().size() != 1
        || !(term.atoms().get(0) instanceof Atom.Scan scan)
        || scan.reading() != Atom.Reading.ONCE
        || !term.conditions().isEmpty()) {
      return null;
    }
    for (Expr column : term.head()) {
      if (!(column instanceof Expr.Field)) {
        return null;
      }
    }
    return new FewRowsCopy(tables.ref(scan.table()), term.head(), talliesByHead);
  }

  boolean applies() {
    return table.size() <= MOST_ROWS;
  }

  /** For a table that is not empty. */
  void run(long coefficient, long stamp, RowSink sink) {
    RowStore store = table.rows();
    int[] rows = new int[table.live()];
    for (int row = 0, count = 0; count < rows.length; row++) {
      if (RowStore.isAlive(store.diedAt(row), stamp)) {
        rows[count++] = row;
      }
    }
    long[][] columns = new long[head.size() - (talliesByHead ? 1 : 0)][];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = cells(rows, column);
    }
    long[] tallies = talliesByHead ? cells(rows, columns.length) : new long[rows.length];
    if (!talliesByHead) {
      Arrays.fill(tallies, coefficient);
    }
    sink.accept(columns, tallies, rows.length);
  }

  private long[] cells(int[] rows, int position) {
    RowStore store = table.rows();
    int column = ((Expr.Field) head.get(position)).column();
    long[] cells = new long[rows.length];
    for (int at = 0; at < rows.length; at++) {
      cells[at] = store.cell(rows[at], column == Expr.Field.TALLY ? store.width() : column);
    }
    if (column == Expr.Field.TALLY) {
      table.restoreTallies(rows, cells, cells.length);
    }
    return cells;
  }
}
