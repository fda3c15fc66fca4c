package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names the columns of {@link Rows}. A variable is a field of no atom, so the algebra's expressions
 * and function table serve unchanged; none is left in a finished term.
 */
public final class Variables {
  private static final int NO_ATOM = -1;

  private final DeclaredTypes declared = new DeclaredTypes();
  private final Set<Field> padded = new HashSet<>();
  private int count;

  public Field fresh(Type type) {
    return new Field(NO_ATOM, count++, type);
  }

  public List<Field> freshFor(List<? extends Expr> values) {
    return values.stream().map(this::freshFor).toList();
  }

  public Field freshFor(Expr value) {
    Field variable = fresh(value.type());
    declared.declare(variable, declared.of(value));
    return variable;
  }

  public DeclaredTypes declared() {
    return declared;
  }

  /** Notes that an outer join may make all of these null at once. */
  public void notePadded(List<Field> variables) {
    padded.addAll(variables);
  }

  public boolean isPadded(Field variable) {
    return padded.contains(variable);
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
