package dev.consort.engine.postgres;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a table other rows. One that clients may be reading stays, and takes in the difference. */
final class Replacing {
  private final Session session;
  private final BoundTables tables;
  private final Computing computing;
  private final Writing writing;

  Replacing(Computing computing, Writing writing) {
    this.session = computing.session();
    this.tables = computing.tables();
    this.computing = computing;
    this.writing = writing;
  }

  /**
   * Puts the source's rows in place of the target's.
   *
   * @param previous the step before, which may have computed their difference
   */
  void replace(Table target, Table source, @Nullable Step previous) {
    boolean hasReaders = target.isRows() && tables.mustLast(target);
    if (!hasReaders || !(tables.get(target).orElse(null) instanceof ServerTable stored)) {
      tables.move(target, source);
      return;
    }
    BoundRows fresh = tables.get(source).orElseThrow();
    if (fresh.shape().equals(stored.shape())) {
      applyDifference(target, source, fresh.shape(), previous);
    } else {
      refill(target, stored, fresh);
    }
    tables.bind(source, null);
  }

  /** Writes only the rows that differ, in any column, hidden ones and the tally among them. */
  private void applyDifference(
      Table target, Table source, RowShape shape, @Nullable Step previous) {
    List<Expr> columns = new ArrayList<>(Expr.fields(0, shape.types()));
    if (shape.hasTally()) {
      columns.add(Expr.Field.tally(0));
    }
    Query difference =
        Query.net(
            shape.allTypes(),
            List.of(
                Term.of(List.of(Atom.scan(source)), List.of(), columns),
                Term.of(List.of(Atom.scan(target)), List.of(), columns).times(-1)));
    Table change = new Table(target.node(), "difference");
    if (previous instanceof Step.Compute known && known.query().equals(difference)) {
      change = known.target();
    } else {
      computing.compute(change, difference);
    }
    long[] nulls =
        writing.weights(change).deleted() == 0
            ? new long[shape.width()]
            : session.integers(
                "SELECT %s FROM %s s WHERE w < 0"
                    .formatted(
                        shape.each(column -> "count(*) - count(c" + column + ")"),
                        tables.find(change).orElseThrow()));
    writing.apply(
        target,
        change,
        IntStream.range(0, shape.width())
            .mapToObj(
                column ->
                    Expr.test(
                        nulls[column] > 0 ? Function.SAME : Function.EQUAL,
                        columns.get(column),
                        new Expr.Field(1, column, shape.type(column))))
            .toList());
  }

  /** After an edit that changes only hidden columns, the table under the public view stays. */
  private void refill(Table target, ServerTable stored, BoundRows fresh) {
    List<String> old = definitions(stored.shape());
    List<String> now = definitions(fresh.shape());
    String table = stored.reference();
    session.defer("DELETE FROM " + table);
    stored
        .indexes()
        .forEach(index -> session.defer("DROP INDEX IF EXISTS " + stored.sibling(index.name())));
    old.stream()
        .filter(column -> !now.contains(column))
        .forEach(
            column -> session.defer("ALTER TABLE " + table + " DROP " + column.split(" ", 2)[0]));
    now.stream()
        .filter(column -> !old.contains(column))
        .forEach(column -> session.defer("ALTER TABLE " + table + " ADD " + column));
    long rows =
        session.execute(
            "INSERT INTO %s (%s) SELECT * FROM %s s"
                .formatted(table, fresh.shape().names(), fresh.reference()));
    tables.reshaped(target, fresh.shape()).grow(rows, true);
  }

  private List<String> definitions(RowShape shape) {
    return IntStream.range(0, shape.width())
        .mapToObj(
            column ->
                RowShape.collated(
                    shape.name(column)
                        + " "
                        + computing.dialect().scalars().type(shape.type(column)),
                    shape.type(column)))
        .toList();
  }
}
