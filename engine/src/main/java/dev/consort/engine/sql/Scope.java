package dev.consort.engine.sql;

import dev.consort.algebra.Table;
import java.util.Optional;

/** What the tables in a query stand for. */
@FunctionalInterface
public interface Scope {
  /** The table's name in SQL, or nothing if it is known to be empty. */
  Optional<String> find(Table table);

  default Scope with(Table name, Optional<String> reference) {
    return table -> table.equals(name) ? reference : find(table);
  }
}
