package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * Names the columns of {@link Rows}. A variable is a field of no atom, so the algebra's expressions
 * and function table serve unchanged; none is left in a finished term.
 */
public final class Variables {
  private static final int NO_ATOM = -1;

  private int count;

  public Field fresh(Type type) {
    return new Field(NO_ATOM, count++, type);
  }

  public List<Field> freshFor(List<? extends Expr> values) {
    return values.stream().map(value -> fresh(value.type())).toList();
  }

  static boolean is(Field field) {
    return field.atom() == NO_ATOM;
  }

  static Stream<Field> in(Expr expression) {
    return expression.fields().filter(Variables::is);
  }

  /** Whether it reads variables and no atom. */
  static boolean areAllOf(Expr expression) {
    return in(expression).findAny().isPresent() && expression.fields().allMatch(Variables::is);
  }
}
