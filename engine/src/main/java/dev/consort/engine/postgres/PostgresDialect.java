package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.engine.groups.GroupDialect;
import dev.consort.engine.groups.PostgresGroups;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.Dialect;

/** PostgreSQL's answers. */
record PostgresDialect(PostgresScalars scalars) implements Dialect {
  @Override
  public GroupDialect groups() {
    return new PostgresGroups(scalars);
  }

  @Override
  public String repeat(String times) {
    return "generate_series(1, " + times + ")";
  }

  @Override
  public String integers(String start, String end) {
    return "generate_series(" + start + ", (" + end + ") - 1)";
  }

  @Override
  public String pieces(String text, String separator) {
    // Alone, string_to_array gives no piece of an empty text, and letters for a null separator.
    return "unnest(CASE WHEN %2$s IS NULL THEN NULL WHEN %1$s = '' THEN ARRAY[%1$s] ELSE string_to_array(%1$s, %2$s) END)"
        .formatted(text, separator);
  }

  @Override
  public boolean hasAntiJoin() {
    return false;
  }

  @Override
  public String ascending(String column, Type type) {
    return (type.needsOrderKey() ? scalars.ordered(column, type) : RowShape.collated(column, type))
        + " NULLS LAST";
  }
}
