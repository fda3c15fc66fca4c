package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.groups.AggregateCall;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows that a call counts: they pass its filter, and none of its arguments is null. */
final class CountedRows {
  private final int[] columns;
  private final int filter;

  CountedRows(List<Integer> columns, int filter) {
    this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
    this.filter = filter;
  }

  static CountedRows by(AggregateCall call) {
    return new CountedRows(call.arguments(), call.filter());
  }

  boolean include(@Nullable Object[] row) {
    for (int column : columns) {
      if (row[column] == null) {
        return false;
      }
    }
    return filter == AggregateCall.UNFILTERED || (row[filter] instanceof Boolean passes && passes);
  }

  /** An argument's value in a row that counts. */
  Object argument(@Nullable Object[] row, int index) {
    return Objects.requireNonNull(row[columns[index]]);
  }
}
