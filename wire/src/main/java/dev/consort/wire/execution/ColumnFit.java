package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.values.Domain;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.types.WireType;
import org.jspecify.annotations.Nullable;

/** Converts values of one type for a column, as an assignment does. */
final class ColumnFit {
  private final Column column;
  private final WireType wireType;
  private final Domain domain;
  private final Scalar<Object> cast;

  ColumnFit(Type given, Column column) {
    this.column = column;
    this.wireType = WireType.of(column);
    this.domain = Domain.of(column.type());
    try {
      Expr converted = Functions.cast(new Expr.Field(0, 0, given), column.type());
      this.cast = Evaluator.compile(converted, field -> value -> value);
    } catch (MismatchException mismatch) {
      throw SqlState.WRONG_TYPE.saying(
          "the column `" + column.name() + "` is " + column.type() + ", but its value is " + given);
    }
  }

  @Nullable Object of(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Object converted = cast.of(value instanceof String text ? wireType.accept(text) : value);
    Object admitted = converted == null ? null : domain.admit(converted);
    if (converted != null && admitted == null) {
      throw SqlState.BAD_DATA.saying(
          "the column `" + column.name() + "` cannot hold " + domain.print(converted));
    }
    Object limited = admitted == null ? null : column.limited(admitted);
    if (admitted != null && limited == null) {
      throw (wireType.base().isString() ? SqlState.TOO_LONG : SqlState.NUMBER_RANGE)
          .saying("the value does not fit `" + column.name() + "`, which is " + column.typeName());
    }
    return limited;
  }
}
