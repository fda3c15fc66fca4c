package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.EqualValues;
import dev.consort.sql.rows.Groups;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.Likeness;
import dev.consort.sql.tree.Mentions;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.ColumnName;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A query's groups, and how the clauses that follow them see its keys and aggregates. */
final class Aggregation {
  /** Of a query that does not group. */
  static final Aggregation NONE = new Aggregation(Rows.UNIT);

  private final Rows input;
  private final IdentityHashMap<SqlExpression, Expr> known = new IdentityHashMap<>();
  private final Map<Expr, Field> keys = new HashMap<>();

  /** Each binding of a subquery gives new variables, so these are known by how they are written. */
  private final List<SqlExpression> keysWithSubqueries = new ArrayList<>();

  private Rows rows;

  private Aggregation(Rows input) {
    this.input = input;
    rows = input;
  }

  /** Groups the input, if the query has GROUP BY, HAVING or an aggregate in a later clause. */
  static Aggregation bind(
      SelectQuery select,
      List<SelectItem> items,
      List<SqlExpression> later,
      Rows input,
      Environment environment) {
    List<SqlExpression> aggregates =
        later.stream().flatMap(node -> node.outermost(Invocation::isAggregate).stream()).toList();
    Aggregation aggregation = new Aggregation(input);
    if (select.groupBy() != null || select.having() != null || !aggregates.isEmpty()) {
      aggregation.group(select, items, later, aggregates, environment);
    }
    return aggregation;
  }

  private void group(
      SelectQuery select,
      List<SelectItem> items,
      List<SqlExpression> later,
      List<SqlExpression> aggregates,
      Environment environment) {
    Inputs inputs = new Inputs(input, environment.context());
    Set<Integer> levels = new HashSet<>();
    Environment watched = environment.seeing(environment.scope().noting(levels, 0));
    Expressions expressions = new Expressions("GROUP BY or an aggregate", watched, input);
    EqualValues equal = new EqualValues(inputs, environment.context());
    List<List<Integer>> written =
        new GroupingSets(environment, node -> key(node, items, expressions, inputs, equal))
            .expand(select.groupBy());
    int keyCount = inputs.values().size();
    List<Identifier> wanted =
        Mentions.in(later, node -> aggregates.stream().anyMatch(it -> it == node)).toList();
    List<Integer> dependent = addDependentKeys(wanted, written, inputs, environment.scope());
    List<List<Integer>> sets =
        written.stream().map(set -> GroupingSets.union(set, dependent)).toList();
    Map<AggregateCall, Field> results = new LinkedHashMap<>();
    for (SqlExpression node : aggregates) {
      levels.clear();
      java.util.function.Function<AggregateCall, Expr> result =
          call -> {
            if (call.function() == AggregateFunction.GROUPING
                && call.arguments().stream().anyMatch(position -> position >= keyCount)) {
              throw environment.invalid("`grouping` takes only expressions of GROUP BY", node);
            }
            return results.computeIfAbsent(call, it -> environment.context().fresh(it.type()));
          };
      known.put(node, new Invocation((FunctionCall) node, expressions, inputs, result).bind());
      // It belongs to the innermost query that it names a column of, even in FILTER or a subquery.
      if (!levels.isEmpty() && !levels.contains(0)) {
        throw environment.unsupported("an aggregate of only an outer query's columns", node);
      }
    }
    Map<Field, AggregateCall> calls = new LinkedHashMap<>();
    results.forEach((call, result) -> calls.put(result, call));
    calls.putAll(equal.calls());
    Groups groups = new Groups(inputs.of(expressions.attachedTo(input)), environment.context());
    rows = environment.at(select, () -> equal.shownIn(groups.aggregate(sets, calls)));
  }

  /**
   * Groups by a table's primary key have one value of each of its other columns. Those that are
   * wanted become keys too, which splits no group.
   */
  private List<Integer> addDependentKeys(
      List<Identifier> wanted, List<List<Integer>> sets, Inputs inputs, FromScope scope) {
    List<Integer> positions = new ArrayList<>();
    for (FromScope.Range table : scope.ranges()) {
      List<Expr> ungrouped =
          wanted.stream()
              .flatMap(table::meantBy)
              .map(Named::value)
              .filter(value -> !keys.containsKey(value))
              .toList();
      if (!ungrouped.isEmpty() && isGroupedByKey(table, sets, inputs)) {
        positions.addAll(inputs.addAll(ungrouped));
        ungrouped.forEach(value -> keys.put(value, inputs.variable(inputs.add(value))));
      }
    }
    return positions;
  }

  private boolean isGroupedByKey(FromScope.Range table, List<List<Integer>> sets, Inputs inputs) {
    List<Expr> key = table.primaryKey().get();
    return !key.isEmpty()
        && keys.keySet().containsAll(key)
        && key.stream()
            .map(value -> inputs.values().indexOf(Functions.key(value)))
            .allMatch(position -> sets.stream().allMatch(set -> set.contains(position)));
  }

  /** In GROUP BY, a bare name means an input column before an output column. */
  private int key(
      SqlExpression node,
      List<SelectItem> items,
      Expressions expressions,
      Inputs inputs,
      EqualValues equal) {
    Environment environment = expressions.environment();
    boolean column =
        node instanceof ColumnName it
            && it.name().isSimple()
            && environment.scope().hasColumn(it.name().last());
    List<String> names = items.stream().map(SelectItem::name).toList();
    List<Integer> found = column ? List.of() : SelectItem.positions(node, names, environment);
    if (found.size() > 1) {
      throw SelectItem.ambiguous(names.get(found.get(0)), node, environment);
    }
    SelectItem item = found.isEmpty() ? SelectItem.unnamed(node) : items.get(found.get(0));
    Expr value = expressions.bind(item);
    int position = inputs.add(environment.at(node, () -> Functions.key(value)));
    Field variable = keys.getOrDefault(value, inputs.variable(position));
    if (!keys.containsKey(value) && !inputs.values().get(position).equals(value)) {
      variable =
          value instanceof Field field && input.defines(field)
              ? field
              : environment.context().fresh(value.type());
      equal.show(variable, value);
    }
    if (item.column() == null) {
      known.put(item.node(), environment.declared().inPlaceOf(value, variable));
    }
    if (environment.mayHaveSubquery(item.node())) {
      keysWithSubqueries.add(item.node());
    }
    if (!(value instanceof Expr.Literal)) {
      keys.put(value, variable);
    }
    return position;
  }

  Rows rows() {
    return rows;
  }

  /** The result of an aggregate, or of a select item that GROUP BY names. */
  Optional<Expr> known(SqlExpression node) {
    SqlExpression same =
        keysWithSubqueries.stream()
            .filter(key -> Likeness.areAlike(key, node))
            .findFirst()
            .orElse(node);
    return Optional.ofNullable(known.get(same));
  }

  /** An expression over the input, with each part that is a key read from the group. */
  Expr overKeys(Expr expression, DeclaredTypes declared) {
    Expr result = keys.isEmpty() ? null : keys.get(expression);
    if (result == null && !keys.isEmpty() && expression instanceof Expr.Call call) {
      result =
          new Expr.Call(
              call.function(),
              call.arguments().stream().map(it -> overKeys(it, declared)).toList(),
              call.type());
    }
    return result == null ? expression : declared.inPlaceOf(expression, result);
  }

  /** Whether a variable is an input column that has no one value in a group. */
  boolean hides(Field variable) {
    return input.defines(variable) && !rows.defines(variable);
  }

  static ConsortException ungrouped(Identifier column, Environment environment) {
    return environment.invalid(
        column.last().equals("*")
            ? "every column of `" + column + "` must be in GROUP BY"
            : "`" + column + "` must be in GROUP BY or inside an aggregate",
        column);
  }
}
