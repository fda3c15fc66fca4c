package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Subquery;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.WindowSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of one clause over some rows. A subquery becomes a one-row factor that the
 * rows must be multiplied by, so those are collected here, as are window calls.
 */
final class Expressions {
  private static final int LARGEST = 100_000;

  private final String clause;
  private final Rows rows;
  private final ScalarCalls scalars = new ScalarCalls(this);
  private final ClockCalls clock = new ClockCalls(this);
  private final List<Rows> subqueries = new ArrayList<>();
  private final List<Expr> guards = new ArrayList<>();
  private final Map<Field, Identifier> references = new HashMap<>();
  private final Map<Field, FunctionCall> multipliers = new LinkedHashMap<>();
  private Environment environment;
  private boolean insideFunction;
  private Aggregation aggregation = Aggregation.NONE;
  private @Nullable Windows windows;
  private boolean insideWindow;
  private Rows multiplied = Rows.UNIT;

  Expressions(String clause, Environment environment, Rows rows) {
    this.clause = clause;
    this.environment = environment;
    this.rows = rows;
  }

  /** For a clause that has no rows of its own to offer to a subquery. */
  Expressions(String clause, Environment environment) {
    this(clause, environment, Rows.UNIT);
  }

  Expressions after(Aggregation groups) {
    aggregation = groups;
    return this;
  }

  Expressions allowing(Windows calls) {
    windows = calls;
    return this;
  }

  Environment environment() {
    return environment;
  }

  ClockCalls clock() {
    return clock;
  }

  Expr bind(SqlExpression node) {
    return grouped(part(node));
  }

  Expr bind(SelectItem item) {
    Expr column = item.column();
    return column != null && item.node() instanceof AllColumns star
        ? grouped(referenced(column, star.name()))
        : bind(item.node());
  }

  Expr condition(SqlExpression node) {
    return grouped(flag(node));
  }

  /** A {@link #part} that must be true, false or null. */
  Expr flag(SqlExpression node) {
    Expr value = part(node);
    boolean quoted = Literals.isQuoted(value);
    return environment.at(
        node, () -> quoted ? Functions.cast(value, Type.BOOL) : Functions.coerce(value, Type.BOOL));
  }

  BigDecimal constant(SqlExpression node) {
    Expr value = bind(node);
    if (Literals.value(value) instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString());
    }
    throw environment.invalid("expected a constant number", node);
  }

  long wholeConstant(SqlExpression node) {
    if (Literals.value(bind(node)) instanceof Long number) {
      return number;
    }
    throw environment.invalid("expected a constant whole number", node);
  }

  /** The rows, with the value of each subquery that was bound. */
  Rows attachedTo(Rows target) {
    Rows result = target;
    for (Rows subquery : subqueries) {
      result = environment.context().product(result, subquery);
    }
    return result;
  }

  Rows filter(Rows target, SqlExpression condition) {
    return keep(target, condition(condition), environment.context());
  }

  /**
   * The rows that meet a condition bound here. It first rules out what it can of its subqueries.
   */
  Rows keep(Rows target, Expr condition, Context context) {
    if (subqueries.isEmpty()) {
      return target.where(condition);
    }
    Rows tested = context.inside(target).product(subqueries).where(condition).select(List.of());
    return context.product(target, tested);
  }

  /** Part of an expression, still in terms of the columns that are not grouped. */
  Expr part(SqlExpression node) {
    Expr value =
        (insideFunction ? Optional.<Expr>empty() : aggregation.known(node))
            .orElseGet(() -> environment.at(node, () -> scalars.bind(node)));
    // nullif, BETWEEN and their like repeat an operand, so nesting them doubles the size each time.
    if (size(value) > LARGEST) {
      String message = "this expression has more than " + LARGEST + " parts once it is spelt out";
      throw environment.problem(Category.LIMIT, message, node).exception();
    }
    return value;
  }

  private static int size(Expr value) {
    return value instanceof Expr.Call call
        ? 1 + call.arguments().stream().mapToInt(Expressions::size).sum()
        : 1;
  }

  Expr column(Identifier name) {
    return environment
        .scope()
        .find(name, environment)
        .map(column -> insideFunction ? column.value() : referenced(column.value(), name))
        .orElseGet(() -> scalars.withoutColumn(name));
  }

  Expr referenced(Expr column, Identifier name) {
    column.fields().forEach(variable -> references.put(variable, name));
    return column;
  }

  private Expr grouped(Expr value) {
    Expr result = aggregation.overKeys(value, environment.declared());
    Optional<Identifier> ungrouped =
        result.fields().filter(aggregation::hides).findFirst().map(references::get);
    if (ungrouped.isPresent()) {
      throw Aggregation.ungrouped(ungrouped.get(), environment);
    }
    return result;
  }

  /** A {@link #part} of a function's definition, which sees only these names. */
  Expr inlined(SqlExpression node, FromScope parameters) {
    Environment caller = environment;
    boolean wasInside = insideFunction;
    environment = caller.ofFunction(parameters);
    insideFunction = true;
    Expr value = part(node);
    environment = caller;
    insideFunction = wasInside;
    return value;
  }

  Expr aggregateOrWindow(FunctionCall call) {
    if (insideFunction) {
      throw environment.unsupported("an aggregate or window in a function without FROM", call);
    }
    WindowSpec over = call.window();
    if (over == null || windows == null || insideWindow) {
      String what = over == null ? "an aggregate" : "a window function";
      throw environment.invalid(
          what + " is not allowed in " + (insideWindow ? "a window function" : clause), call);
    }
    List<Expr> around = List.copyOf(guards);
    guards.clear();
    insideWindow = true;
    Expr result = windows.add(call, over, this);
    insideWindow = false;
    guards.addAll(around);
    return result;
  }

  /** Binds what is evaluated only where all the conditions hold, as in an arm of {@code CASE}. */
  Expr guarded(List<Expr> conditions, Supplier<Expr> binding) {
    guards.addAll(conditions);
    Expr result = binding.get();
    guards.subList(guards.size() - conditions.size(), guards.size()).clear();
    return result;
  }

  /** An operand that is compared with a subquery's rows. */
  Expr compared(SqlExpression node) {
    Expr value = bind(node);
    if (readsWindow(value)) {
      throw environment.unsupported("comparing a window function with a subquery's rows", node);
    }
    return value;
  }

  /** The context of rows that may read this clause's rows, and its subqueries so far. */
  Context innerContext() {
    Context context = environment.context().inside(rows);
    for (Rows earlier : subqueries) {
      context = context.inside(earlier);
    }
    return context;
  }

  /** A function in the select list that gives rows, which multiply those of the query. */
  Expr multiplying(FunctionCall call) {
    if (windows == null || insideWindow || insideFunction || !guards.isEmpty()) {
      throw environment.invalid(
          "`" + call.name() + "` gives rows, so it is not allowed here", call);
    }
    if (!multipliers.isEmpty()) {
      return besideEarlier(call);
    }
    Rows given = new RowFunctions(this).bind(call);
    if (given.variables().size() > 2) {
      throw environment.unsupported("the whole row of `" + call.name() + "`", call);
    } else if (!multipliers.isEmpty()) {
      throw environment.unsupported("a function that gives rows inside another", call);
    }
    multipliers.put(given.variables().get(0), call);
    multiplied = given;
    subqueries.add(given);
    return given.variables().get(0);
  }

  /** Several such functions give their rows side by side, so one factor replaces the earlier. */
  private Expr besideEarlier(FunctionCall call) {
    List<Field> columns = new ArrayList<>(multipliers.keySet());
    List<FunctionCall> calls = new ArrayList<>(multipliers.values());
    calls.add(call);
    if (!subqueries.remove(subqueries.size() - 1).equals(multiplied)) {
      throw environment.unsupported("a subquery among several functions that give rows", call);
    }
    int before = subqueries.size();
    multipliers.clear();
    Rows given = new RowFunctions(this).sideBySide(calls);
    if (!multipliers.isEmpty()) {
      throw environment.unsupported("a function that gives rows inside another", call);
    } else if (subqueries.size() > before) {
      throw environment.unsupported("a subquery among several functions that give rows", call);
    }
    List<Expr> values = List.copyOf(given.variables().subList(0, calls.size()));
    Field added = environment.context().variables().freshFor(values).get(columns.size());
    columns.add(added);
    IntStream.range(0, calls.size()).forEach(at -> multipliers.put(columns.get(at), calls.get(at)));
    multiplied = given.select(columns, values);
    subqueries.add(multiplied);
    return added;
  }

  Optional<FunctionCall> multiplier() {
    return multipliers.values().stream().findFirst();
  }

  Expr subquery(SqlQuery query, BiFunction<Rows, Context, Subquery> use) {
    return orderedSubquery(query, (output, context) -> use.apply(output.exposed(context), context));
  }

  Expr orderedSubquery(SqlQuery query, BiFunction<Output, Context, Subquery> use) {
    Environment inner =
        environment
            .seeing(
                environment.scope().restrictedTo(it -> it.fields().noneMatch(aggregation::hides)))
            .within(innerContext());
    Expr guard =
        ThreeValuedLogic.all(
            guards.stream().map(this::grouped).filter(it -> !readsWindow(it)).toList());
    if (!guard.equals(ThreeValuedLogic.TRUE)) {
      inner = inner.inside(Rows.UNIT.with(rows.variables(), rows.variables()).where(guard));
    }
    Subquery subquery = use.apply(Queries.bind(query, inner), inner.context()).onlyWhere(guard);
    return attach(subquery);
  }

  /** The value of a subquery whose rows are to multiply this clause's. */
  Expr attach(Subquery subquery) {
    subqueries.add(subquery.rows());
    return subquery.value();
  }

  private boolean readsWindow(Expr value) {
    return windows != null && value.fields().anyMatch(windows::gives);
  }
}
