package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.sql.rows.Inputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/**
 * A call of a named function, with the clauses that may follow it.
 *
 * @param order its {@code ORDER BY} or {@code WITHIN GROUP}
 */
record Invocation(
    SqlCall call, List<SqlNode> order, @Nullable SqlNode filter, @Nullable SqlNode window) {
  static Optional<Invocation> of(SqlNode node) {
    SqlNode window = clause(node, SqlKind.OVER);
    SqlNode filtered = window == null ? node : ((SqlCall) node).operand(0);
    SqlNode filter = clause(filtered, SqlKind.FILTER);
    SqlNode ordered = filter == null ? filtered : ((SqlCall) filtered).operand(0);
    SqlNode order = clause(ordered, SqlKind.WITHIN_GROUP);
    SqlNode function = order == null ? ordered : ((SqlCall) ordered).operand(0);
    return function instanceof SqlCall call && call.getOperator() instanceof SqlFunction
        ? Optional.of(
            new Invocation(call, order == null ? List.of() : Trees.children(order), filter, window))
        : Optional.empty();
  }

  private static @Nullable SqlNode clause(SqlNode node, SqlKind kind) {
    return node.getKind() == kind ? ((SqlCall) node).operand(1) : null;
  }

  /** Its name, which keeps any schema but PostgreSQL's own. */
  String name() {
    SqlIdentifier name = call.getOperator().getNameAsId();
    return String.join(".", name.names).toLowerCase(Locale.ROOT).replaceFirst("^pg_catalog\\.", "");
  }

  List<SqlNode> arguments() {
    return call.getOperandList();
  }

  boolean isDistinct() {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  boolean hasAggregateClause() {
    return isDistinct() || !order.isEmpty() || filter != null;
  }

  /** Whether it summarises a group, whether or not the function is one that exists. */
  boolean isAggregate() {
    return window == null && (AggregateFunction.named(name()).isPresent() || hasAggregateClause());
  }

  /** Everything in it that is an expression or holds one. */
  List<SqlNode> parts() {
    List<SqlNode> parts = new ArrayList<>(arguments());
    parts.addAll(order);
    parts.add(filter);
    parts.add(window);
    parts.removeIf(Objects::isNull);
    return parts;
  }

  /** The call as an aggregate of some inputs, which gain the values that it reads. */
  AggregateCall aggregate(Expressions expressions, Inputs inputs) {
    Environment environment = expressions.environment();
    AggregateFunction function =
        AggregateFunction.named(name())
            .orElseThrow(() -> environment.unsupported("the aggregate `" + name() + "`", call));
    List<Ordering> entries = order.stream().map(it -> Ordering.of(it, expressions::bind)).toList();
    List<SqlNode> arguments = arguments();
    List<Expr> values;
    if (function.isPercentile()) {
      if (arguments.size() != 1 || entries.size() != 1) {
        throw environment.invalid(
            "write `" + name() + "(fraction) WITHIN GROUP (ORDER BY value)`", call);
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
      boolean star = function == AggregateFunction.COUNT && SelectItem.isBareStar(arguments.get(0));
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
    Expr kept = filter == null ? null : expressions.condition(filter);
    // The filter guards the arguments: sum(1 / x) FILTER (WHERE x <> 0) is no error.
    List<Expr> guarded = values.stream().map(value -> guarded(value, kept)).toList();
    AggregateCall result = AggregateCall.of(function, inputs.addAll(guarded), inputs.types());
    result = isDistinct() ? result.ofDistinctValues() : result;
    result = kept == null ? result : result.filteredBy(inputs.add(kept));
    if (function.isPercentile()) {
      result = result.atFraction(expressions.constant(arguments().get(0)));
    } else if (function == AggregateFunction.STRING_AGG) {
      result = result.separatedBy(separator(expressions));
    }
    List<Ordering> keys = entries.stream().map(it -> it.by(guarded(it.value(), kept))).toList();
    return result.orderedBy(Ordering.keys(keys, inputs));
  }

  private static Expr guarded(Expr value, @Nullable Expr filter) {
    return filter != null && value.canFail() ? Functions.call("case", filter, value) : value;
  }

  private String separator(Expressions expressions) {
    Expr separator = expressions.bind(arguments().get(1));
    if (!(separator instanceof Expr.Literal)) {
      throw expressions
          .environment()
          .unsupported("a separator that is not a constant", arguments().get(1));
    }
    return Objects.toString(Literals.value(Functions.coerce(separator, Type.TEXT)), "");
  }
}
