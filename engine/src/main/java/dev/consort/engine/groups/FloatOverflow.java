package dev.consort.engine.groups;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.values.ValueFailure;
import dev.consort.engine.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Makes an aggregate of finite floats fail where it overflows, as it does in PostgreSQL. */
record FloatOverflow(Dialect dialect, List<Type> input) {
  String checked(AggregateCall call, AggregateClauses rows) {
    String result = FloatStatistics.of(dialect.groups(), call, rows);
    if (call.arguments().stream().noneMatch(column -> input.get(column).equals(Type.FLOAT))) {
      return result;
    }
    AggregateClauses counted = call.arguments().size() == 1 ? rows : rows.having(call.arguments());
    List<String> arguments = new ArrayList<>();
    List<String> steps = new ArrayList<>(List.of(result));
    for (int index = 0; index < call.arguments().size(); index++) {
      String value = FloatStatistics.argument(dialect.groups(), call, index);
      arguments.add(value);
      if (sumsSquares(call.function())) {
        steps.addAll(List.of(counted.call("sum", value), counted.call("var_pop", value)));
      }
    }
    AggregateClauses everyCopy =
        new AggregateClauses(false, counted.conditions(), counted.window());
    return "CASE WHEN NOT (%s) AND %s THEN %s ELSE %s END"
        .formatted(
            allFinite(steps),
            everyCopy.call("bool_and", allFinite(arguments)),
            dialect
                .scalars()
                .render(Functions.fail(ValueFailure.FLOAT_RANGE.message(), Type.FLOAT)),
            result);
  }

  private static boolean sumsSquares(AggregateFunction function) {
    return switch (function) {
      case SUM, AVG, REGR_AVGX, REGR_AVGY -> false;
      default -> true;
    };
  }

  /** NaN is greater than infinity. */
  private String allFinite(List<String> values) {
    String infinity =
        dialect.scalars().render(new Expr.Literal(Double.POSITIVE_INFINITY, Type.FLOAT));
    return values.stream()
        .map(value -> "abs(" + value + ") < " + infinity)
        .collect(Collectors.joining(" AND "));
  }
}
