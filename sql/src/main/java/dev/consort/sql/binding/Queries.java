package dev.consort.sql.binding;

import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.groups.Cut;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.CombinedQuery;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import dev.consort.sql.tree.SqlQuery.ValuesQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds whole queries: {@code WITH}, {@code ORDER BY} and {@code LIMIT}. */
public final class Queries {
  private Queries() {}

  public static Output bind(SqlQuery query, VisibleRelations catalog, Context context) {
    return bind(
        query, new Environment(catalog, new Inlining(catalog), Map.of(), FromScope.EMPTY, context));
  }

  static Output bind(SqlQuery query, Environment environment) {
    return bind(query, List.of(), environment);
  }

  private static Output bind(SqlQuery query, List<SortEntry> order, Environment environment) {
    if (query instanceof SelectQuery select) {
      return SelectBinder.bind(select, order, environment);
    }
    Output output =
        query instanceof CombinedQuery combined
            ? Combinations.setOperation(combined, environment)
            : query instanceof ValuesQuery values
                ? Combinations.values(values, environment)
                : qualified((QualifiedQuery) query, environment);
    return order.isEmpty() ? output : ordered(output, order, environment);
  }

  private static Output qualified(QualifiedQuery query, Environment outer) {
    Environment environment = WithClause.bind(query.with(), outer);
    Output output = bind(query.body(), query.order(), environment);
    long offset = count(query.offset(), 0, environment);
    long limit = count(query.limit(), Cut.ALL, environment);
    return offset == 0 && limit == Cut.ALL
        ? output
        : environment.at(query, () -> output.cut(List.of(), offset, limit, environment.context()));
  }

  private static long count(@Nullable SqlExpression node, long otherwise, Environment environment) {
    SqlExpression bare = node instanceof CastTo cast ? cast.value() : node;
    return node == null || (bare instanceof PlainLiteral literal && literal.value() == null)
        ? otherwise
        : new Expressions("LIMIT", environment).wholeConstant(node);
  }

  private static Output ordered(Output output, List<SortEntry> order, Environment environment) {
    List<String> names = output.columns().stream().map(Named::name).toList();
    List<Ordering> entries = new ArrayList<>();
    for (SortEntry entry : order) {
      List<Integer> found = SelectItem.positions(entry.value(), names, environment);
      if (found.size() != 1) {
        throw environment.invalid(
            "here ORDER BY takes the name or position of one column", entry.value());
      }
      entries.add(Ordering.of(entry, node -> output.values().get(found.get(0)), environment));
    }
    return new Output(output.rows(), output.columns(), entries);
  }

  /** Rows whose variables are their columns, under another output's names. */
  static Output named(Rows rows, Output names) {
    List<Field> variables = rows.variables();
    return new Output(
        rows,
        IntStream.range(0, variables.size())
            .mapToObj(i -> new Named(names.columns().get(i).name(), variables.get(i)))
            .toList(),
        List.of());
  }
}
