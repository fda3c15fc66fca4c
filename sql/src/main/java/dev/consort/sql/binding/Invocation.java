package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate, over a group or a window. */
record Invocation(FunctionCall call) {
  /** Whether it summarises a group, whether or not the function is one that exists. */
  static boolean isAggregate(SqlExpression node) {
    return node instanceof FunctionCall call
        && call.window() == null
        && (AggregateFunction.named(call.name()).isPresent() || call.hasAggregateClause());
  }

  /** The call as an aggregate of some inputs, which gain the values that it reads. */
  AggregateCall aggregate(Expressions expressions, Inputs inputs) {
    Environment environment = expressions.environment();
    AggregateFunction function =
        AggregateFunction.named(call.name())
            .orElseThrow(
                () -> environment.unsupported("the aggregate `" + call.name() + "`", call));
    List<Ordering> entries =
        call.order().stream().map(it -> Ordering.of(it, expressions::bind)).toList();
    List<SqlExpression> arguments = call.arguments();
    List<Expr> values;
    if (function.isPercentile()) {
      if (arguments.size() != 1 || entries.size() != 1) {
        throw environment.invalid(
            "write `" + call.name() + "(fraction) WITHIN GROUP (ORDER BY value)`", call);
      }
      values = List.of(entries.get(0).value());
    } else if (function == AggregateFunction.STRING_AGG) {
      if (arguments.size() != 2) {
        throw environment.invalid("`string_agg` takes a value and a separator", call);
      }
      values = List.of(expressions.bind(arguments.get(0)));
    } else if (function == AggregateFunction.COUNT && arguments.isEmpty()) {
      throw environment.invalid("write `count(*)` to count rows", call);
    } else {
      boolean star = function == AggregateFunction.COUNT && isBareStar(arguments.get(0));
      values = arguments.stream().skip(star ? 1 : 0).map(expressions::bind).toList();
    }
    return environment.at(call, () -> withClauses(function, values, entries, expressions, inputs));
  }

  private AggregateCall withClauses(
      AggregateFunction function,
      List<Expr> values,
      List<Ordering> entries,
      Expressions expressions,
      Inputs inputs) {
    SqlExpression filter = call.filter();
    Expr kept = filter == null ? null : expressions.condition(filter);
    // The filter guards the arguments: sum(1 / x) FILTER (WHERE x <> 0) is no error.
    List<Expr> guarded = values.stream().map(value -> guarded(value, kept)).toList();
    AggregateCall result = AggregateCall.of(function, inputs.addAll(guarded), inputs.types());
    result = call.distinct() ? result.ofDistinctValues() : result;
    result = kept == null ? result : result.filteredBy(inputs.add(kept));
    if (function.isPercentile()) {
      result = result.atFraction(expressions.constant(call.arguments().get(0)));
    } else if (function == AggregateFunction.STRING_AGG) {
      result = result.separatedBy(separator(expressions));
    }
    List<Ordering> keys = entries.stream().map(it -> it.by(guarded(it.value(), kept))).toList();
    return result.orderedBy(Ordering.keys(keys, inputs));
  }

  private static boolean isBareStar(SqlExpression argument) {
    return argument instanceof AllColumns star && star.name().isSimple();
  }

  private static Expr guarded(Expr value, @Nullable Expr filter) {
    return filter != null && value.canFail() ? Functions.call("case", filter, value) : value;
  }

  private String separator(Expressions expressions) {
    Expr separator = expressions.bind(call.arguments().get(1));
    if (!(separator instanceof Expr.Literal)) {
      throw expressions
          .environment()
          .unsupported("a separator that is not a constant", call.arguments().get(1));
    }
    return Objects.toString(Literals.value(Functions.coerce(separator, Type.TEXT)), "");
  }
}
