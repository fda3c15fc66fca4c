package dev.consort.engine.memory.steps;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.engine.memory.joins.CompiledTerm;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.rows.IntList;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows that some row of another table matches.
 *
 * @param matches gives the number of each such row, perhaps more than once
 * @param taken where the deleted rows go, if anywhere
 */
record Removal(TableRef target, CompiledTerm matches, @Nullable TableRef taken, TableSpace space)
    implements Runnable {

  static Removal of(
      Table target, Table keys, List<Expr> match, @Nullable Table taken, QueryCompiler queries) {
    TableSpace space = queries.space();
    Term numbers =
        Term.of(
            List.of(Atom.scan(target), Atom.scan(keys)),
            match,
            List.of(new Expr.Field(0, CompiledTerm.ROW_NUMBER, Type.INT)));
    return new Removal(
        space.ref(target),
        queries.join(numbers, space::ref),
        taken == null ? null : space.ref(taken),
        space);
  }

  @Override
  public void run() {
    RowStore kept = null;
    if (!matches.isEmpty()) {
      RowStore rows = target.toChange(0);
      IntList found = new IntList();
      matches.run(
          (columns, weights, count) -> {
            for (int at = 0; at < count; at++) {
              found.add((int) columns[0][at]);
            }
          });
      kept = taken == null ? null : new RowStore(rows.width());
      for (int each = 0; each < found.size(); each++) {
        int row = found.get(each);
        if (rows.diedAt(row) == 0) {
          rows.delete(row, space.stamp());
          if (kept != null) {
            kept.appendCopy(rows, row, rows.tally(row));
          }
        }
      }
    }
    if (taken != null) {
      taken.set(kept);
    }
  }
}
