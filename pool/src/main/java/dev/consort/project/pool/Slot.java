package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import org.jspecify.annotations.Nullable;

/** Rows that are on the shelf, or may be put there, as one transaction knows them. */
final class Slot<N extends Note> {
  private final Table table;
  private Shelf.@Nullable Item item;
  private N note;
  private boolean isAtHand;

  /** Rows that are on the shelf, and will be in {@code table} once they are fetched. */
  Slot(N note, Table table, Shelf.Item item) {
    this.note = note;
    this.table = table;
    this.item = item;
  }

  /** Rows that this transaction has in {@code table}. */
  Slot(N note, Table table) {
    this.note = note;
    this.table = table;
    this.isAtHand = true;
  }

  N note() {
    return note;
  }

  void annotate(N replaced) {
    note = replaced;
  }

  boolean isAtHand() {
    return isAtHand;
  }

  /** The name of its item, or the empty text if it has none yet. */
  String name() {
    return item == null ? "" : item.name();
  }

  long bytes() {
    return item == null ? 0 : item.bytes() + item.note().length();
  }

  /** The table that holds the rows, of which there must be so many. */
  Table fetch(Transaction transaction, long rows) {
    if (!isAtHand) {
      isAtHand = true;
      if (transaction.shelf().borrow(name(), table) != rows) {
        throw Problem.of(Problem.Category.DATABASE, "the pool's item " + name() + " is damaged")
            .exception();
      }
    }
    return table;
  }

  void save(Shelf shelf) {
    if (item == null) {
      item = shelf.put(table, note.text());
    } else if (isAtHand && !item.note().equals(note.text())) {
      shelf.annotate(item.name(), note.text());
    }
  }
}
