package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * {@code CREATE INDEX}.
 *
 * @param target the relation that it is on
 */
public record IndexDefinition(
    Optional<Identifier> name,
    Identifier target,
    List<IndexedColumn> columns,
    boolean isUnique,
    Place place)
    implements SqlStatement {
  /** One column, and its order. */
  public record IndexedColumn(Identifier name, boolean isDescending, boolean nullsFirst) {}

  /** Reads what follows {@code INDEX}. What would have no effect is refused by name. */
  static IndexDefinition read(Cursor cursor, boolean isUnique, Place place) {
    cursor.accept("concurrently");
    cursor.accept("if", "not", "exists");
    Optional<Identifier> name =
        cursor.peek().is("on") ? Optional.empty() : Optional.of(cursor.name("index", 1));
    if (!cursor.accept("on")) {
      throw cursor.nearest().error("expected `ON` and what the index is on");
    }
    cursor.accept("only");
    Identifier target = cursor.name("relation", 2);
    if (cursor.accept("using") && !cursor.accept("btree") && !cursor.accept("hash")) {
      throw cursor.peek().isWordOrName()
          ? cursor.peek().unsupported("the index method `" + cursor.peek().text() + "`")
          : cursor.nearest().error("expected `btree` or `hash`");
    }
    if (!cursor.peek().is("(") || cursor.peek().inside().isEmpty()) {
      throw cursor.nearest().error("expected the index's columns in brackets");
    }
    var list = new Cursor(cursor.take().inside());
    List<IndexedColumn> columns = new ArrayList<>();
    do {
      columns.add(column(list));
    } while (list.accept(","));
    cursor.accept("nulls", "distinct");
    Token next = cursor.peek();
    if (cursor.accept("nulls", "not", "distinct")) {
      throw next.unsupported("NULLS NOT DISTINCT");
    } else if (next.is("where", "include", "with", "tablespace")) {
      throw next.unsupported(next.upperCase() + " in CREATE INDEX");
    }
    cursor.requireEnd();
    return new IndexDefinition(name, target, columns, isUnique, place);
  }

  private static IndexedColumn column(Cursor list) {
    Token first = list.nearest();
    if (!list.hasMore() || first.is(",")) {
      throw first.error("expected the column's name");
    }
    list.take();
    if (!first.isWordOrName()
        || (list.hasMore() && !list.peek().isWordOrName() && !list.peek().is(","))) {
      throw first.unsupported("an index on an expression");
    } else if (list.peek().is("collate")) {
      throw list.peek().unsupported("COLLATE in CREATE INDEX");
    } else if (list.peek().isWordOrName() && !list.peek().is("asc", "desc", "nulls")) {
      throw list.peek().unsupported("the operator class `" + list.peek().text() + "`");
    }
    boolean isDescending = !list.accept("asc") && list.accept("desc");
    boolean nullsFirst =
        list.accept("nulls", "first") || (!list.accept("nulls", "last") && isDescending);
    if (list.hasMore() && !list.peek().is(",")) {
      throw list.peek().error("expected `,` or `)`");
    }
    return new IndexedColumn(new Identifier(first.text(), first.place()), isDescending, nullsFirst);
  }
}
