package dev.consort.wire.transactions;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that a statement has in hand, for a query to read under a relation's name. */
public record GivenRows(Relation relation, List<@Nullable Object[]> rows) {
  /** A relation that no project has. */
  public static Relation relation(String name, List<Column> columns) {
    return new Relation(name, Relation.Kind.SOURCE, columns, List.of(), Place.NOWHERE);
  }
}
