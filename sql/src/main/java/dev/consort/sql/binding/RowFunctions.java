package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Series;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds the functions that give rows. Each row is a value, and then its number from 1. */
record RowFunctions(Expressions expressions) {
  Rows bind(FunctionCall call) {
    return expressions
        .environment()
        .at(call, () -> call.name().equals("unnest") ? unnest(call) : series(call));
  }

  private Rows unnest(FunctionCall call) {
    Environment environment = expressions.environment();
    if (call.arguments().size() != 1) {
      throw environment.unsupported("`unnest` of anything but one array", call);
    }
    List<SqlExpression> elements = ArrayElements.of(call.arguments().get(0), environment);
    if (elements.isEmpty()) {
      throw environment.unsupported("`unnest` of an empty array", call);
    }
    List<Expr> values = Casts.adapted(elements.stream().map(expressions::compared).toList());
    Context context = expressions.innerContext();
    Type type = Functions.commonType(values);
    List<Field> columns = List.of(context.fresh(type), context.fresh(Type.INT));
    List<Rows> rows = new ArrayList<>();
    for (Expr value : values) {
      List<Expr> row = List.of(Functions.cast(value, type), Expr.of(rows.size() + 1L));
      rows.add(Rows.UNIT.select(columns, row));
    }
    return context.inlined(Rows.sum(rows));
  }

  private Rows series(FunctionCall call) {
    List<Expr> given = Casts.adapted(call.arguments().stream().map(expressions::compared).toList());
    Context context = expressions.innerContext();
    if (given.size() == 2 || given.size() == 3) {
      Type ends = Functions.commonType(given.subList(0, 2));
      Expr step = given.size() == 2 ? Expr.of(1) : given.get(2);
      if (ends.isNumber()) {
        Type type = Functions.commonType(List.of(given.get(0), given.get(1), step));
        if (!type.equals(Type.FLOAT)) {
          List<Expr> all =
              Stream.of(given.get(0), given.get(1), step)
                  .map(it -> Functions.cast(it, type))
                  .toList();
          return new Series(all.get(0), all.get(1), all.get(2), context).evenlySpaced();
        }
      } else if (given.size() == 3) {
        Expr start = Functions.coerce(given.get(0), Type.TIMESTAMP);
        Expr stop = Functions.coerce(given.get(1), Type.TIMESTAMP);
        var series = new Series(start, stop, Functions.coerce(step, Type.INTERVAL), context);
        List<BigDecimal> parts = IntervalFields.parts(series.step());
        return parts.isEmpty() || parts.get(0).signum() != 0
            ? series.stepByStep()
            : series.evenlySpaced();
      }
    }
    String message =
        "`generate_series` takes two or three exact numbers, or two times and an interval";
    throw expressions.environment().invalid(message, call);
  }
}
