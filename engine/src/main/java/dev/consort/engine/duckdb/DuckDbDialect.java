package dev.consort.engine.duckdb;

import dev.consort.algebra.Type;
import dev.consort.engine.groups.DuckDbGroups;
import dev.consort.engine.groups.GroupDialect;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Dialect;

/** DuckDB's answers. */
final class DuckDbDialect implements Dialect {
  private final ScalarSql scalars = new DuckDbScalars();

  @Override
  public ScalarSql scalars() {
    return scalars;
  }

  @Override
  public GroupDialect groups() {
    return new DuckDbGroups(scalars);
  }

  @Override
  public String repeat(String times) {
    return "unnest(range(" + times + "))";
  }

  @Override
  public String integers(String start, String end) {
    return "unnest(range(" + start + ", " + end + "))";
  }

  @Override
  public String pieces(String text, String separator) {
    // Alone, string_split ignores a null separator and cuts at an empty one between all letters.
    return "unnest(CASE WHEN %2$s <> '' THEN string_split(%1$s, %2$s) WHEN %2$s = '' AND %1$s IS NOT NULL THEN [%1$s] END)"
        .formatted(text, separator);
  }

  @Override
  public String sample(String percent) {
    return Dialect.super.sample(percent + " PERCENT");
  }

  @Override
  public boolean hasAntiJoin() {
    return true;
  }

  @Override
  public String ascending(String column, Type type) {
    return scalars.ordered(column, type) + " NULLS LAST";
  }
}
