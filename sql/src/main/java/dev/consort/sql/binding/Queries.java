package dev.consort.sql.binding;

import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.groups.Cut;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Binds whole queries: {@code WITH}, {@code ORDER BY} and {@code LIMIT}. */
public final class Queries {
  private Queries() {}

  public static Output bind(Syntax syntax, Catalog catalog, Context context) {
    return bind(syntax.root(), new Environment(syntax, catalog, Map.of(), Scope.EMPTY, context));
  }

  static Output bind(SqlNode query, Environment environment) {
    return bind(query, List.of(), environment);
  }

  private static Output bind(SqlNode query, List<SqlNode> order, Environment environment) {
    if (query instanceof SqlSelect select) {
      return Select.bind(select, order, environment);
    }
    if (query instanceof SqlWith with) {
      return bind(with.body, order, withQueries(with, environment));
    }
    Output output =
        switch (query.getKind()) {
          case ORDER_BY -> limited((SqlOrderBy) query, environment);
          case UNION, INTERSECT, EXCEPT -> Combinations.setOperation((SqlCall) query, environment);
          case VALUES -> Combinations.values((SqlCall) query, environment);
          case EXPLICIT_TABLE -> From.table(((SqlCall) query).operand(0), environment);
          default -> throw environment.invalid("expected a query", query);
        };
    return order.isEmpty() ? output : ordered(output, order, environment);
  }

  private static Environment withQueries(SqlWith with, Environment outer) {
    Environment environment = outer;
    Set<String> names = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      String name = item.name.getSimple();
      if (item.recursive.booleanValue()) {
        throw outer
            .problem(Category.UNSUPPORTED, "WITH RECURSIVE is not supported", item.name)
            .withHelp("write the recursion as rules in a .dl file, and read its relation here")
            .exception();
      }
      if (!names.add(name)) {
        throw outer
            .problem(Category.NAME, "WITH names `" + name + "` twice", item.name)
            .exception();
      }
      Output query = bind(item.query, environment);
      List<SqlNode> columns = item.columnList == null ? List.of() : item.columnList;
      environment = environment.naming(name, renamed(query, columns, environment));
    }
    return environment;
  }

  /** The output with new names for its first columns. */
  static Output renamed(Output output, List<SqlNode> names, Environment environment) {
    List<Named> columns = new ArrayList<>(output.columns());
    if (names.size() > columns.size()) {
      String message = "there are more names than the query has columns";
      throw environment.problem(Category.ARITY, message, names.get(columns.size())).exception();
    }
    for (int i = 0; i < names.size(); i++) {
      columns.set(i, new Named(((SqlIdentifier) names.get(i)).getSimple(), columns.get(i).value()));
    }
    return new Output(output.rows(), columns, output.order());
  }

  private static Output limited(SqlOrderBy query, Environment environment) {
    Output output = bind(query.query, query.orderList, environment);
    long offset = count(query.offset, 0, environment);
    long limit = count(query.fetch, Cut.ALL, environment);
    return offset == 0 && limit == Cut.ALL
        ? output
        : output.cut(List.of(), offset, limit, environment.context());
  }

  private static long count(@Nullable SqlNode node, long otherwise, Environment environment) {
    return node == null ? otherwise : new Expressions("LIMIT", environment).wholeConstant(node);
  }

  private static Output ordered(Output output, List<SqlNode> order, Environment environment) {
    List<String> names = output.columns().stream().map(Named::name).toList();
    List<Ordering> entries = new ArrayList<>();
    for (SqlNode entry : order) {
      SqlNode key = Ordering.expressionOf(entry);
      List<Integer> found = SelectItem.positions(key, names, environment);
      if (found.size() != 1) {
        throw environment.invalid("here ORDER BY takes the name or position of one column", key);
      }
      entries.add(Ordering.of(entry, node -> output.values().get(found.get(0))));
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
