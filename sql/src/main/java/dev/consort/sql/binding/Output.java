package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.Cut;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.EqualValues;
import dev.consort.sql.rows.Groups;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.Identifier;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a query gives. Its columns and order are expressions over its rows, so a literal can still
 * take its type from the other side of a {@code UNION}.
 */
public record Output(Rows rows, List<Named> columns, List<Ordering> order) {
  public List<Expr> values() {
    return Named.values(columns);
  }

  /** Only the columns, in order, under variables that nothing else has. */
  public Rows exposed(Context context) {
    List<Field> variables = context.variables().freshFor(values());
    return rows.select(variables, values());
  }

  Output renamed(List<Identifier> names, Environment environment) {
    return new Output(rows, Named.renamed(columns, names, environment), order);
  }

  Output distinct(Context context) {
    Inputs inputs = inputs(context);
    return over(EqualValues.distinct(inputs.of(rows), context), inputs, context);
  }

  /** The rows from {@code offset} on, up to {@code limit} of them, in each partition. */
  Output cut(List<Expr> partition, long offset, long limit, Context context) {
    Inputs inputs = inputs(context);
    order.forEach(entry -> inputs.add(entry.value()));
    Cut cut = new Cut(Ordering.keys(order, inputs), offset, limit, false);
    List<Integer> positions =
        inputs.addAll(partition.stream().map(Functions::key).toList()).stream().distinct().toList();
    return over(new Groups(inputs.of(rows), context).top(positions, cut), inputs, context);
  }

  private Inputs inputs(Context context) {
    Inputs inputs = new Inputs(rows, context);
    inputs.addAll(values());
    return inputs;
  }

  /** The same with the spaces of each {@code char(n)}, as a view or an answer shows it. */
  public Output padded(Context context) {
    return new Output(
        rows,
        columns.stream()
            .map(it -> new Named(it.name(), context.declared().padded(it.value())))
            .toList(),
        order);
  }

  private Output over(Rows stored, Inputs inputs, Context context) {
    UnaryOperator<Expr> column =
        value -> context.declared().inPlaceOf(value, inputs.variable(inputs.add(value)));
    return new Output(
        stored,
        columns.stream().map(it -> new Named(it.name(), column.apply(it.value()))).toList(),
        order.stream().map(it -> it.by(column.apply(it.value()))).toList());
  }
}
