package dev.consort.engine.memory.joins;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.tables.TableRef;

/** Says which table a name stands for, at one place in a query. */
@FunctionalInterface
public interface Resolver {
  TableRef ref(Table table);

  default Resolver with(Table name, TableRef local) {
    return table -> table.equals(name) ? local : ref(table);
  }
}
