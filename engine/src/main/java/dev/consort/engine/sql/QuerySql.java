package dev.consort.engine.sql;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.groups.GroupedSql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes queries as SQL, leaving out the terms that read a table known to be empty. */
public final class QuerySql {
  private final Dialect dialect;

  public QuerySql(Dialect dialect) {
    this.dialect = dialect;
  }

  public Select select(Query query, Scope scope) {
    if (query instanceof Query.Sum sum) {
      return sum(sum, scope);
    }
    if (query instanceof Query.With with) {
      return with(with, scope);
    }
    if (query instanceof Query.Closure closure) {
      return closure(closure, scope);
    }
    if (query instanceof Query.Limited limited) {
      Select all = select(limited.query(), scope);
      return all.as("SELECT * FROM (" + all.sql() + ") s LIMIT " + limited.rows());
    }
    if (query instanceof Query.Sampled sampled) {
      return sample(sampled, scope);
    }
    if (query instanceof Query.Sorted sorted) {
      Select all = select(sorted.query(), scope);
      String first =
          sorted.order().stream()
              .map(key -> dialect.groups().sortKey(key, all.types().get(key.column())) + ", ")
              .collect(Collectors.joining());
      String keys =
          IntStream.range(0, all.types().size())
              .mapToObj(column -> dialect.ascending(Select.column(column), all.types().get(column)))
              .collect(Collectors.joining(", "));
      return all.as("SELECT * FROM (" + all.sql() + ") s ORDER BY " + first + keys);
    }
    return new GroupedSql(dialect, this).select((GroupedQuery) query, scope);
  }

  private Select sample(Query.Sampled sampled, Scope scope) {
    String percent = String.format(Locale.ROOT, "%.6f", 100 * sampled.share());
    String sql =
        "SELECT %s AS c0 FROM %s s%s"
            .formatted(
                Select.column(sampled.column()),
                scope.find(sampled.table()).orElseThrow(),
                sampled.share() < 1 ? " " + dialect.sample(percent) : "");
    return new Select(sql, sampled.types(), false, false);
  }

  private Select sum(Query.Sum sum, Scope scope) {
    List<TermSql> terms = terms(sum.terms(), scope);
    if (terms.isEmpty()) {
      return nothing(sum.types(), sum.hasTally());
    }
    String columns = Select.columns(sum.types().size());
    String sql =
        switch (sum.form()) {
          case COPIES ->
              terms.stream().allMatch(TermSql::hasUnitWeight)
                  ? unionOf(terms, TermSql::plain)
                  : copies(columns, net(columns, terms));
          case NET -> net(columns, terms);
          case WEIGHTED -> unionOf(terms, TermSql::weighted);
          case RANKED ->
              "SELECT %s, min(w) AS w FROM (%s) s GROUP BY %s"
                  .formatted(columns, unionOf(terms, TermSql::tallied), columns);
          case TALLIED -> unionOf(terms, TermSql::tallied);
        };
    return new Select(sql, sum.types(), sum.hasTally(), false);
  }

  private static String net(String columns, List<TermSql> terms) {
    if (terms.stream().allMatch(TermSql::hasUnitWeight)) {
      return "SELECT %s, count(*) AS w FROM (%s) s GROUP BY %s"
          .formatted(columns, unionOf(terms, TermSql::plain), columns);
    }
    return "SELECT %s, CAST(sum(w) AS BIGINT) AS w FROM (%s) s GROUP BY %s HAVING sum(w) <> 0"
        .formatted(columns, unionOf(terms, TermSql::weighted), columns);
  }

  /** One row per copy, from rows that each appear once with a positive weight. */
  public String copies(String columns, String netted) {
    return "SELECT %s FROM (SELECT %s, %s AS copy FROM (%s) s) s"
        .formatted(columns, columns, dialect.repeat("w"), netted);
  }

  private Select with(Query.With with, Scope scope) {
    Select definition = select(with.definition(), scope);
    if (definition.isEmpty()) {
      return select(with.body(), scope.with(with.name(), Optional.empty()));
    }
    String name = TableNames.quote(TableNames.of(with.name()));
    Select body = select(with.body(), scope.with(with.name(), Optional.of(name)));
    return body.as(
        "WITH %s AS (%s) SELECT * FROM (%s) s".formatted(name, definition.sql(), body.sql()));
  }

  private Select closure(Query.Closure closure, Scope scope) {
    Select seeds = select(closure.seeds(), scope);
    String name = TableNames.quote(TableNames.of(closure.self()));
    List<TermSql> steps = terms(closure.steps(), scope.with(closure.self(), Optional.of(name)));
    if (seeds.isEmpty() || steps.isEmpty()) {
      return seeds;
    }
    String key = Select.columns(closure.types().size());
    return seeds.as(
        "WITH RECURSIVE %s(%s, w) USING KEY (%s, min(w)) AS ((%s) UNION (%s)) SELECT * FROM %s"
            .formatted(name, key, key, seeds.sql(), unionOf(steps, TermSql::tallied), name));
  }

  /** No rows, in columns of the right types. */
  public Select nothing(List<Type> types, boolean hasTally) {
    Term nulls =
        Term.of(List.of(), List.of(Expr.of(false)), types.stream().map(Expr::nullOf).toList());
    TermSql term = new TermSql(dialect, table -> Optional.empty(), nulls);
    return new Select(hasTally ? term.weighted() : term.plain(), types, hasTally, true);
  }

  private List<TermSql> terms(List<Term> terms, Scope scope) {
    return terms.stream()
        .map(term -> new TermSql(dialect, scope, term))
        .filter(term -> !term.isEmpty())
        .toList();
  }

  /** Nested by halves, since databases limit the depth of a statement. */
  private static String unionOf(List<TermSql> terms, Function<TermSql, String> select) {
    if (terms.size() <= 3) {
      return terms.stream().map(select).collect(Collectors.joining(" UNION ALL "));
    }
    int half = terms.size() / 2;
    return "("
        + unionOf(terms.subList(0, half), select)
        + ") UNION ALL ("
        + unionOf(terms.subList(half, terms.size()), select)
        + ")";
  }
}
