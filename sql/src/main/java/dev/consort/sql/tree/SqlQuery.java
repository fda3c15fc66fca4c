package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.WindowSpec.WindowParts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query as it was written. {@code TABLE t} is {@code SELECT * FROM t}. */
public sealed interface SqlQuery extends Located {
  /** A {@code SELECT}, as far as its {@code WINDOW} clause. */
  record SelectQuery(
      boolean distinct,
      List<SqlExpression> distinctOn,
      List<SelectEntry> entries,
      List<FromItem> from,
      @Nullable SqlExpression where,
      @Nullable GroupingElement groupBy,
      @Nullable SqlExpression having,
      List<NamedWindow> windows,
      Place place)
      implements SqlQuery {
    /** Whether it is {@code SELECT value} and no more. */
    public boolean isOneValue() {
      return entries.size() == 1
          && from.isEmpty()
          && where == null
          && groupBy == null
          && having == null;
    }

    public SelectQuery withDuplicates() {
      return new SelectQuery(
          false, distinctOn, entries, from, where, groupBy, having, windows, place);
    }
  }

  record SelectEntry(SqlExpression value, @Nullable String alias) {}

  record NamedWindow(Identifier name, WindowParts window) {}

  record ValuesQuery(List<List<SqlExpression>> rows, Place place) implements SqlQuery {}

  record CombinedQuery(
      SetOperator operator, boolean all, SqlQuery left, SqlQuery right, Place place)
      implements SqlQuery {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** A query with at least one of the clauses that any query can take. */
  record QualifiedQuery(
      List<WithQuery> with,
      SqlQuery body,
      List<SortEntry> order,
      @Nullable SqlExpression offset,
      @Nullable SqlExpression limit)
      implements SqlQuery {
    @Override
    public Place place() {
      return body.place();
    }
  }

  /**
   * One query of a {@code WITH}.
   *
   * @param recursive whether the clause says {@code RECURSIVE}
   */
  record WithQuery(Identifier name, List<Identifier> columns, SqlQuery query, boolean recursive) {}
}
