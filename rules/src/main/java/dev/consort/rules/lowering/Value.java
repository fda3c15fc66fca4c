package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a variable or a column holds, in terms of a term's fields.
 *
 * @param visible the value, which is null for an unknown
 * @param unknown the unknown's name, which is null for a value; absent where none can occur
 */
record Value(Expr visible, @Nullable Expr unknown) {
  static Value plain(Expr visible) {
    return new Value(visible, null);
  }

  /** A column of the atom at this index, which reads a relation with its hidden columns. */
  static Value column(int atom, Relation relation, int column) {
    int hidden = relation.unknowns().indexOf(column);
    return new Value(
        new Expr.Field(atom, column, relation.columns().get(column).type()),
        hidden < 0 ? null : new Expr.Field(atom, relation.columns().size() + hidden, Type.TEXT));
  }

  /** The conditions under which it joins with another. Each pair of sides can key a hash join. */
  List<Expr> joins(Value other) {
    if (unknown == null || other.unknown == null) {
      return List.of(Functions.call("=", visible, other.visible));
    }
    return List.of(
        Functions.call("is not distinct from", visible, other.visible),
        Expr.test(Function.SAME, unknown, other.unknown),
        isPresent());
  }

  /** Whether it is a value or an unknown, and so joins with something. */
  Expr isPresent() {
    Expr hasValue = Expr.test(Function.IS_NOT_NULL, visible);
    return unknown == null
        ? hasValue
        : Expr.test(Function.OR, hasValue, Expr.test(Function.IS_NOT_NULL, unknown));
  }
}
