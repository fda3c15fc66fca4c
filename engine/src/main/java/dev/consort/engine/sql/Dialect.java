package dev.consort.engine.sql;

import dev.consort.algebra.Type;
import dev.consort.engine.groups.GroupDialect;
import dev.consort.engine.scalars.Scalars;

/** The questions on which SQL engines differ. */
public interface Dialect {
  Scalars scalars();

  GroupDialect groups();

  /** A select-list item that repeats its row so many times. */
  String repeat(String times);

  /** A {@code FROM} item with one row per piece of a text, and none if either argument is null. */
  String pieces(String text, String separator);

  /**
   * A {@code FROM} item with the ints from {@code start} to before a greater or null {@code end}.
   */
  String integers(String start, String end);

  /** Follows a table's alias, to read about so many in a hundred of its blocks, repeatably. */
  default String sample(String percent) {
    return "TABLESAMPLE SYSTEM (" + percent + ") REPEATABLE (1)";
  }

  /** Whether {@code ANTI JOIN} can stand for {@code NOT EXISTS}. */
  boolean hasAntiJoin();

  /** A sort key for one column: nulls last, text by code point. */
  String ascending(String column, Type type);
}
