package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;

/** Collects the columns that a grouped node reads, each once. */
public final class Inputs {
  private final Rows rows;
  private final Context context;
  private final List<Expr> values = new ArrayList<>();
  private final List<Field> variables = new ArrayList<>();

  /** A value that is one of the rows' variables keeps that variable. */
  public Inputs(Rows rows, Context context) {
    this.rows = rows;
    this.context = context;
  }

  /** The position of a value, which is added if it is new. */
  public int add(Expr value) {
    if (!values.contains(value)) {
      values.add(value);
      variables.add(
          value instanceof Field field && rows.defines(field)
              ? field
              : context.variables().freshFor(value));
    }
    return values.indexOf(value);
  }

  public List<Integer> addAll(List<? extends Expr> more) {
    return more.stream().map(this::add).toList();
  }

  public List<Expr> values() {
    return List.copyOf(values);
  }

  public Field variable(int position) {
    return variables.get(position);
  }

  public List<Type> types() {
    return values.stream().map(Expr::type).toList();
  }

  /** These columns of rows that define all that they read. */
  public Rows of(Rows source) {
    return source.select(variables, values);
  }
}
