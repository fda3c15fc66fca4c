package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlQuery.SelectEntry;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds one {@code SELECT}, clause by clause in the order in which SQL evaluates them. */
final class SelectBinder {
  /** A few tokens can ask for any number, since {@code *} over a join doubles them. */
  private static final int MOST_COLUMNS = 10_000;

  private final SelectQuery select;
  private final List<SortEntry> order;
  private final Environment environment;
  private final List<SelectItem> items = new ArrayList<>();

  private SelectBinder(SelectQuery select, List<SortEntry> order, Environment environment) {
    this.select = select;
    this.order = order;
    this.environment = environment;
    for (SelectEntry entry : select.entries()) {
      items.addAll(SelectItem.expand(entry, environment));
      if (items.size() > MOST_COLUMNS) {
        String message = "this select list has more than " + MOST_COLUMNS + " columns";
        throw environment.problem(Category.LIMIT, message, entry.value()).exception();
      }
    }
  }

  static Output bind(SelectQuery select, List<SortEntry> order, Environment outer) {
    From from = From.bind(select.from(), select.where(), outer);
    return new SelectBinder(select, order, outer.seeing(from.scope())).bind(from.rows());
  }

  private Output bind(Rows input) {
    List<SqlExpression> afterGrouping =
        Stream.of(
                select.distinctOn().stream(),
                select.entries().stream().map(SelectEntry::value),
                select.windows().stream().flatMap(named -> named.window().expressions()),
                order.stream().map(SortEntry::value),
                Stream.ofNullable(select.having()))
            .flatMap(clause -> clause)
            .toList();
    Aggregation aggregation = Aggregation.bind(select, items, afterGrouping, input, environment);
    Rows rows = aggregation.rows();
    SqlExpression having = select.having();
    if (having != null) {
      List<SqlExpression> conditions = new ArrayList<>(having.operandsOf("and"));
      conditions.sort(Comparator.comparing(environment::mayHaveSubquery));
      for (SqlExpression condition : conditions) {
        rows =
            new Expressions("HAVING", environment, rows).after(aggregation).filter(rows, condition);
      }
    }
    Windows windows = new Windows(select.windows(), environment);
    Expressions expressions =
        new Expressions("SELECT", environment, rows).after(aggregation).allowing(windows);
    List<Named> columns =
        items.stream().map(it -> new Named(it.name(), expressions.bind(it))).toList();
    Function<SqlExpression, Expr> entry = node -> entry(node, columns, expressions);
    List<Ordering> entries =
        order.stream().map(node -> Ordering.of(node, entry, environment)).toList();
    List<Expr> partition = select.distinctOn().stream().map(entry).toList();
    List<Expr> needed =
        Stream.of(Named.values(columns), entries.stream().map(Ordering::value).toList(), partition)
            .flatMap(List::stream)
            .toList();
    // PostgreSQL would multiply the rows only after those.
    if (expressions.multiplier().isPresent() && (!windows.isEmpty() || !partition.isEmpty())) {
      FunctionCall call = expressions.multiplier().get();
      throw environment.unsupported("`" + call.name() + "` beside a window or DISTINCT ON", call);
    }
    rows = windows.over(expressions.attachedTo(rows), needed);
    Output output = new Output(rows, columns, entries);
    return environment.at(select, () -> distinct(output, partition));
  }

  /** In ORDER BY and DISTINCT ON, a bare name means an output column before an input column. */
  private Expr entry(SqlExpression node, List<Named> columns, Expressions expressions) {
    List<Integer> positions =
        SelectItem.positions(node, columns.stream().map(Named::name).toList(), environment);
    List<Expr> found = positions.stream().map(it -> columns.get(it).value()).distinct().toList();
    if (found.size() > 1) {
      throw SelectItem.ambiguous(columns.get(positions.get(0)).name(), node, environment);
    }
    return found.isEmpty() ? expressions.bind(node) : found.get(0);
  }

  private Output distinct(Output output, List<Expr> partition) {
    Set<Expr> unordered = new HashSet<>(partition);
    for (int i = 0; i < order.size(); i++) {
      Expr value = output.order().get(i).value();
      SqlExpression node = order.get(i).value();
      if (select.distinct() && !output.values().contains(value)) {
        throw environment.invalid("with DISTINCT, ORDER BY takes only selected columns", node);
      }
      if (!unordered.remove(value) && !unordered.isEmpty() && !partition.contains(value)) {
        throw environment.invalid("ORDER BY must start with the expressions of DISTINCT ON", node);
      }
    }
    if (select.distinct()) {
      return output.distinct(environment.context());
    }
    return partition.isEmpty() ? output : output.cut(partition, 0, 1, environment.context());
  }
}
