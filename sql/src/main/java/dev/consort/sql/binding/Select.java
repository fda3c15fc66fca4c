package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Binds one {@code SELECT}, clause by clause in the order in which SQL evaluates them. */
final class Select {
  /** A few tokens can ask for any number, since {@code *} over a join doubles them. */
  private static final int MOST_COLUMNS = 10_000;

  private final SqlSelect select;
  private final List<SqlNode> order;
  private final Environment environment;
  private final List<SelectItem> items = new ArrayList<>();
  private final List<SqlNode> distinctOn = new ArrayList<>();

  private Select(SqlSelect select, List<SqlNode> order, Environment environment) {
    this.select = select;
    this.order = order;
    this.environment = environment;
    for (SqlNode node : select.getSelectList()) {
      if (Invocation.of(node).filter(it -> it.name().equals(Syntax.DISTINCT_ON)).isPresent()) {
        distinctOn.addAll(Trees.children(node));
      } else {
        items.addAll(SelectItem.expand(node, environment));
      }
      if (items.size() > MOST_COLUMNS) {
        String message = "this select list has more than " + MOST_COLUMNS + " columns";
        throw environment.problem(Category.LIMIT, message, node).exception();
      }
    }
  }

  static Output bind(SqlSelect select, List<SqlNode> order, Environment outer) {
    From from = From.bind(select.getFrom(), select.getWhere(), outer);
    return new Select(select, order, outer.seeing(from.scope())).bind(from.rows());
  }

  private Output bind(Rows input) {
    List<SqlNode> afterGrouping =
        Stream.of(select.getSelectList(), select.getWindowList(), order)
            .flatMap(List::stream)
            .toList();
    Aggregation aggregation = Aggregation.bind(select, items, afterGrouping, input, environment);
    Rows rows = aggregation.rows();
    SqlNode having = select.getHaving();
    if (having != null) {
      List<SqlNode> conditions = new ArrayList<>(Trees.operands(having, SqlKind.AND));
      conditions.sort((a, b) -> Boolean.compare(Trees.hasSubquery(a), Trees.hasSubquery(b)));
      for (SqlNode condition : conditions) {
        rows =
            new Expressions("HAVING", environment, rows).after(aggregation).filter(rows, condition);
      }
    }
    Windows windows = new Windows(select.getWindowList(), environment);
    Expressions expressions =
        new Expressions("SELECT", environment, rows).after(aggregation).allowing(windows);
    List<Named> columns =
        items.stream().map(it -> new Named(it.name(), expressions.bind(it))).toList();
    Function<SqlNode, Expr> entry = node -> entry(node, columns, expressions);
    List<Ordering> entries = order.stream().map(node -> Ordering.of(node, entry)).toList();
    List<Expr> partition = distinctOn.stream().map(entry).toList();
    List<Expr> needed =
        Stream.of(Named.values(columns), entries.stream().map(Ordering::value).toList(), partition)
            .flatMap(List::stream)
            .toList();
    rows = windows.over(expressions.attachedTo(rows), needed);
    return distinct(new Output(rows, columns, entries), partition);
  }

  /** In ORDER BY and DISTINCT ON, a bare name means an output column before an input column. */
  private Expr entry(SqlNode node, List<Named> columns, Expressions expressions) {
    List<Expr> found =
        SelectItem.positions(node, columns.stream().map(Named::name).toList(), environment).stream()
            .map(position -> columns.get(position).value())
            .distinct()
            .toList();
    if (found.size() > 1) {
      throw environment.problem(Category.NAME, "`" + node + "` is ambiguous", node).exception();
    }
    return found.isEmpty() ? expressions.bind(node) : found.get(0);
  }

  private Output distinct(Output output, List<Expr> partition) {
    Set<Expr> unordered = new HashSet<>(partition);
    for (int i = 0; i < order.size(); i++) {
      Expr value = output.order().get(i).value();
      SqlNode node = Ordering.expressionOf(order.get(i));
      if (select.isDistinct() && !output.values().contains(value)) {
        throw environment.invalid("with DISTINCT, ORDER BY takes only selected columns", node);
      }
      if (!unordered.remove(value) && !unordered.isEmpty() && !partition.contains(value)) {
        throw environment.invalid("ORDER BY must start with the expressions of DISTINCT ON", node);
      }
    }
    if (select.isDistinct()) {
      return output.distinct(environment.context());
    }
    return partition.isEmpty() ? output : output.cut(partition, 0, 1, environment.context());
  }
}
