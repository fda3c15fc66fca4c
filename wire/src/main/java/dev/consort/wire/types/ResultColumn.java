package dev.consort.wire.types;

import dev.consort.algebra.Column;
import java.util.List;

/** A column of rows that go to a client. */
public record ResultColumn(String name, WireType type) {
  public static List<ResultColumn> of(List<Column> columns) {
    return columns.stream()
        .map(column -> new ResultColumn(column.name(), WireType.of(column)))
        .toList();
  }
}
