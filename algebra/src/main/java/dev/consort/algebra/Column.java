package dev.consort.algebra;

import java.util.List;

/** A named, typed column. Whether it holds nulls is a statistic, and no part of its definition. */
public record Column(String name, Type type) {
  public static List<Type> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }
}
