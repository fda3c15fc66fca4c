package dev.consort.sql.binding;

import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.DerivedAggregates;
import dev.consort.algebra.functions.DerivedAggregates.ElementOrder;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.SortKey;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate, over a group or a window.
 *
 * @param inputs of the group, which gain the values that the call reads
 * @param results adds an aggregate of those, and gives the variable that will hold its result
 */
record Invocation(
    FunctionCall call,
    Expressions expressions,
    Inputs inputs,
    java.util.function.Function<AggregateCall, Expr> results) {

  private static final Set<AggregateFunction> ARITHMETICAL =
      Set.of(AggregateFunction.SUM, AggregateFunction.AVG, AggregateFunction.PERCENTILE_CONT);

  /** Whether it summarises a group, whether or not the function is one that exists. */
  static boolean isAggregate(SqlExpression node) {
    return node instanceof FunctionCall call
        && call.window() == null
        && (isAggregate(call.name()) || call.hasAggregateClause());
  }

  static boolean isAggregate(String name) {
    return AggregateFunction.named(name).isPresent() || DerivedAggregates.NAMES.contains(name);
  }

  /** Its value, in terms of the results. */
  Expr bind() {
    Environment environment = expressions.environment();
    if (!isAggregate(call.name())) {
      throw environment.unsupported("the aggregate `" + call.name() + "`", call);
    }
    List<Ordering> entries =
        call.order().stream().map(it -> Ordering.of(it, expressions::bind, environment)).toList();
    return environment.at(
        call,
        () ->
            AggregateFunction.named(call.name())
                .map(function -> computed(function, entries))
                .orElseGet(() -> collected(entries)));
  }

  private Expr computed(AggregateFunction function, List<Ordering> entries) {
    List<Expr> written = values(function, entries);
    List<Expr> values = ARITHMETICAL.contains(function) ? Casts.timesAsIntervals(written) : written;
    Expr kept = kept();
    if (function == AggregateFunction.PERCENTILE_CONT
        && values.get(0).type().equals(Type.INTERVAL)
        && call.window() == null
        && !call.distinct()) {
      BigDecimal fraction =
          AggregateCall.checkedFraction(new Fractions(expressions).of(call.arguments().get(0)));
      return DerivedAggregates.between(
          values.get(0),
          fraction.doubleValue(),
          entries.get(0).descending() ? ElementOrder.DESCENDING : ElementOrder.ASCENDING,
          (text, between) ->
              add(AggregateFunction.STRING_AGG, List.of(text), kept, between, List.of()));
    }
    String separator = function == AggregateFunction.STRING_AGG ? separator() : "";
    Expr result =
        DerivedAggregates.of(
            function,
            values,
            call.distinct(),
            (basic, arguments) -> add(basic, arguments, kept, separator, entries));
    DeclaredTypes declared = expressions.environment().declared();
    DeclaredType first = values.isEmpty() ? null : declared.of(values.get(0));
    return switch (function) {
      case MIN, MAX, PERCENTILE_DISC -> {
        declared.requireOrder(values);
        yield declared.marked(result, first);
      }
      case SUM -> {
        if (first == null || !first.isNarrowInt()) {
          yield result;
        }
        expressions.environment().noteChange(MeaningChange.SUM, call);
        yield Functions.cast(result, Type.INT);
      }
      case STRING_AGG -> declared.marked(result, declared.unlimited(values.get(0)));
      case GROUPING -> declared.marked(result, DeclaredType.COMPUTED_INTEGER);
      default -> result;
    };
  }

  private List<Expr> values(AggregateFunction function, List<Ordering> entries) {
    Environment environment = expressions.environment();
    List<SqlExpression> arguments = call.arguments();
    if (function.isPercentile()) {
      if (arguments.size() != 1 || entries.size() != 1) {
        throw environment.invalid(
            "write `" + call.name() + "(fraction) WITHIN GROUP (ORDER BY value)`", call);
      }
      return List.of(entries.get(0).value());
    } else if (function == AggregateFunction.STRING_AGG) {
      if (arguments.size() != 2) {
        throw environment.invalid("`string_agg` takes a value and a separator", call);
      }
      return List.of(expressions.bind(arguments.get(0)));
    } else if (function == AggregateFunction.COUNT && arguments.isEmpty()) {
      throw environment.invalid("write `count(*)` to count rows", call);
    }
    boolean star = function == AggregateFunction.COUNT && isBareStar(arguments.get(0));
    return arguments.stream().skip(star ? 1 : 0).map(expressions::bind).toList();
  }

  /** One of {@link DerivedAggregates#NAMES}. */
  private Expr collected(List<Ordering> entries) {
    Environment environment = expressions.environment();
    DeclaredTypes declared = environment.declared();
    boolean isMode = call.name().equals("mode");
    if (isMode && (!call.arguments().isEmpty() || entries.size() != 1 || call.distinct())) {
      throw environment.invalid("write `mode() WITHIN GROUP (ORDER BY value)`", call);
    }
    Optional<Expr> row = RowsAsJson.argumentOf(call, expressions);
    List<Expr> values =
        isMode
            ? List.of(entries.get(0).value())
            : row.map(List::of)
                .orElseGet(
                    () ->
                        call.arguments().stream()
                            .map(expressions::bind)
                            .map(declared::padded)
                            .toList());
    boolean sortsValues = isMode || call.distinct();
    if (sortsValues
        && !entries.stream()
            .allMatch(it -> values.contains(declared.padded(it.value())) || isMode)) {
      throw environment.invalid(
          "an aggregate with DISTINCT can be ordered only by its argument", call);
    }
    ElementOrder order = ElementOrder.AS_JOINED;
    if (sortsValues && !entries.isEmpty()) {
      Ordering entry = entries.get(0);
      if (entry.nullsFirst() != entry.descending() && !isMode) {
        throw environment.unsupported(
            "NULLS FIRST or LAST in `" + call.name() + "` with DISTINCT", call);
      }
      order = entry.descending() ? ElementOrder.DESCENDING : ElementOrder.ASCENDING;
    } else if (entries.isEmpty() && call.window() == null) {
      order = ElementOrder.ASCENDING;
    }
    Expr kept = kept();
    Expr result =
        DerivedAggregates.collecting(
            call.name(),
            values,
            call.distinct(),
            order,
            (text, separator) ->
                add(
                    AggregateFunction.STRING_AGG,
                    List.of(text),
                    kept,
                    row.isPresent() ? DerivedAggregates.BETWEEN_ROWS : separator,
                    sortsValues ? List.of() : entries));
    return declared.marked(result, declared.of(values.get(0)));
  }

  private @Nullable Expr kept() {
    SqlExpression filter = call.filter();
    return filter == null ? null : expressions.condition(filter);
  }

  private Expr add(
      AggregateFunction function,
      List<Expr> values,
      @Nullable Expr kept,
      String separator,
      List<Ordering> entries) {
    // The filter guards the arguments: sum(1 / x) FILTER (WHERE x <> 0) is no error.
    List<Expr> guarded = values.stream().map(value -> guarded(value, kept)).toList();
    AggregateCall result = AggregateCall.of(function, inputs.addAll(guarded), inputs.types());
    result = call.distinct() ? result.ofDistinctValues() : result;
    result = kept == null ? result : result.filteredBy(inputs.add(kept));
    if (function.isPercentile()) {
      Ordering entry = entries.get(0);
      return results.apply(
          result
              .atFraction(new Fractions(expressions).of(call.arguments().get(0)))
              .orderedBy(
                  List.of(
                      new SortKey(
                          result.arguments().get(0), entry.descending(), entry.nullsFirst()))));
    }
    List<Ordering> keys = entries.stream().map(it -> it.by(guarded(it.value(), kept))).toList();
    return results.apply(result.separatedBy(separator).orderedBy(Ordering.keys(keys, inputs)));
  }

  private static boolean isBareStar(SqlExpression argument) {
    return argument instanceof AllColumns star && star.name().isSimple();
  }

  private static Expr guarded(Expr value, @Nullable Expr filter) {
    return filter != null && value.canFail() ? Functions.call("case", filter, value) : value;
  }

  private String separator() {
    Expr separator = expressions.bind(call.arguments().get(1));
    if (!(separator instanceof Expr.Literal)) {
      throw expressions
          .environment()
          .unsupported("a separator that is not a constant", call.arguments().get(1));
    }
    return Objects.toString(Literals.value(Functions.coerce(separator, Type.TEXT)), "");
  }
}
