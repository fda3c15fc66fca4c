package dev.consort.engine.groups;

import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Scope;
import dev.consort.engine.sql.Select;
import java.util.List;
import java.util.Optional;

/** Writes grouped queries as SQL. */
public record GroupedSql(Dialect dialect, QuerySql queries) {
  public Select select(GroupedQuery query, Scope scope) {
    Select input = queries.select(query.input(), scope);
    boolean hasGrandTotal =
        (query instanceof GroupedQuery.Summarised summarised && hasGrandTotal(summarised.summary()))
            || (query instanceof GroupedQuery.RolledUp rolledUp
                && hasGrandTotal(rolledUp.summary()));
    Optional<String> sql =
        input.isEmpty() && !hasGrandTotal ? Optional.empty() : over(input, query, scope);
    return sql.map(text -> new Select(text, query.types(), false, false))
        .orElseGet(() -> queries.nothing(query.types(), false));
  }

  private static boolean hasGrandTotal(Summary summary) {
    return summary.grouping().sets().contains(List.of());
  }

  private Optional<String> over(Select input, GroupedQuery query, Scope scope) {
    AggregateSql aggregates = new AggregateSql(dialect, input.types());
    if (query instanceof GroupedQuery.Summarised summarised) {
      return Optional.of(new SummarySql(dialect, summarised.summary()).select(input.sql()));
    }
    if (query instanceof GroupedQuery.RolledUp rolledUp) {
      return Optional.of(new RollUpSql(dialect, rolledUp.summary()).select(input));
    }
    if (query instanceof GroupedQuery.Merged merged) {
      String stored = scope.find(merged.stored()).orElseThrow();
      MergeSql merge = new MergeSql(dialect, merged.summary());
      return Optional.of(merge.select(input.sql(), stored, dialect.scalars().all(merged.match())));
    }
    if (query instanceof GroupedQuery.Windowed windowed) {
      WindowSql windows = new WindowSql(aggregates, windowed.partition(), windowed.calls());
      return Optional.of(windows.select(input.sql()));
    }
    if (query instanceof GroupedQuery.Trimmed trimmed) {
      return Optional.of(trimmed(input, aggregates, trimmed.partition(), trimmed.cut()));
    }
    GroupedQuery.Within within = (GroupedQuery.Within) query;
    String semijoin =
        dialect.hasAntiJoin()
            ? "SELECT a0.* FROM (%s) a0 SEMI JOIN %s a1 ON %s"
            : "SELECT a0.* FROM (%s) a0 WHERE EXISTS (SELECT 1 FROM %s a1 WHERE %s)";
    return scope
        .find(within.keys())
        .map(keys -> semijoin.formatted(input.sql(), keys, dialect.scalars().all(within.match())));
  }

  private static String trimmed(
      Select input, AggregateSql aggregates, List<Integer> partition, Cut cut) {
    String order = aggregates.orderBy(SortKey.total(cut.order(), input.types().size()));
    if (cut.limit() == 0 || (partition.isEmpty() && !cut.withTies())) {
      return "SELECT * FROM (%s) s %s%s OFFSET %d"
          .formatted(
              input.sql(),
              order,
              cut.end() == Cut.ALL ? "" : " LIMIT " + cut.limit(),
              cut.offset());
    }
    String over = " OVER (" + AggregateSql.partitionBy(partition);
    String number = "row_number()" + over + order + ")";
    String place =
        cut.withTies() ? "rank()" + over + aggregates.orderBy(cut.order()) + ")" : number;
    boolean skips = cut.offset() > 0;
    return "SELECT %s FROM (SELECT *, %s AS place%s FROM (%s) s) s WHERE place <= %d%s"
        .formatted(
            input.columns(),
            place,
            skips ? ", " + number + " AS number" : "",
            input.sql(),
            cut.end(),
            skips ? " AND number > " + cut.offset() : "");
  }
}
