package dev.consort.sql.binding;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.ArrayOf;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.WrittenType;
import java.util.List;

/**
 * Takes apart an array that is written out, so that {@code ANY} or {@code ALL} of it is a list of
 * tests.
 */
final class ArrayElements {

  private ArrayElements() {}

  static boolean areWritten(SqlExpression array) {
    return array instanceof CastTo cast
        ? cast.type().name().endsWith("[]") && areWritten(cast.value())
        : array instanceof ArrayOf
            || (array instanceof PlainLiteral literal && literal.value() instanceof String);
  }

  /** Of {@code ARRAY[1, 2]} or {@code '{1,2}'}, under any casts. */
  static List<SqlExpression> of(SqlExpression array, Environment environment) {
    if (array instanceof ArrayOf) {
      return array.children();
    } else if (array instanceof CastTo cast && cast.type().name().endsWith("[]")) {
      WrittenType type = new WrittenType(cast.type().name().replace("[]", ""), cast.type().place());
      return of(cast.value(), environment).stream()
          .<SqlExpression>map(element -> new CastTo(element, type, cast.place()))
          .toList();
    }
    String text = String.valueOf(((PlainLiteral) array).value());
    if (!(Domain.orNull(() -> Domain.of(Type.TEXT.array()).parse(text)) instanceof List<?> texts)) {
      throw environment.invalid("expected an array such as '{1,2}'", array);
    }
    return texts.stream().<SqlExpression>map(it -> new PlainLiteral(it, array.place())).toList();
  }
}
