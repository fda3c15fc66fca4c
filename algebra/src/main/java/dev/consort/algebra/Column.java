package dev.consort.algebra;

import java.util.List;

/** A named, typed column. Whether it holds nulls is a statistic, and no part of its definition. */
public record Column(String name, Type type) {
  /**
   * The one column of what is declared with none, so that SQL, files and pages can show its row. It
   * is always true, and rules and facts leave it out.
   */
  public static final Column HOLDS = new Column("holds?", Type.BOOL);

  public static List<Type> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }
}
