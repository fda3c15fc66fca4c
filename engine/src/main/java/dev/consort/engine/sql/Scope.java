package dev.consort.engine.sql;

import dev.consort.algebra.Table;
import java.util.Optional;

/** What the tables in a query stand for. */
@FunctionalInterface
public interface Scope {
  /** The table's name in SQL, or nothing if it is known to be empty. */
  Optional<String> find(Table table);

  /** Whether a table that {@link #find} names is known to have no rows now. */
  default boolean isEmpty(Table table) {
    return false;
  }

  /** For an engine that joins tables in the order written: those of lower rank come first. */
  default long rank(Table table) {
    return 0;
  }

  default Scope with(Table name, Optional<String> reference) {
    Scope outer = this;
    return new Scope() {
      @Override
      public Optional<String> find(Table table) {
        return table.equals(name) ? reference : outer.find(table);
      }

      @Override
      public boolean isEmpty(Table table) {
        return !table.equals(name) && outer.isEmpty(table);
      }

      @Override
      public long rank(Table table) {
        return outer.rank(table);
      }
    };
  }
}
