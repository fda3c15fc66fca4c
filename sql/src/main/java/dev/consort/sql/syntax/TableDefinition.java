package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.WrittenType;
import java.util.List;
import java.util.Optional;

/** {@code CREATE TABLE}, which declares a kept source. */
public record TableDefinition(Identifier target, List<WrittenColumn> columns, List<WrittenKey> keys)
    implements SqlStatement {
  /** One column. {@code notNull} is where it says so, if it does. */
  public record WrittenColumn(Identifier name, WrittenType type, Optional<Place> notNull) {}

  /** A {@code PRIMARY KEY} or a {@code UNIQUE}. */
  public record WrittenKey(List<Identifier> columns, boolean isPrimary, Place place) {}
}
