package dev.consort.project.catalog;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a version's tables, wherever those are. */
@FunctionalInterface
public interface StoredTables {
  /** Streams the first columns of a table, once per copy. The sink keeps no array. */
  void read(String name, List<Type> types, Consumer<@Nullable Object[]> sink);

  static StoredTables of(Catalog catalog) {
    return (name, types, sink) ->
        catalog.transaction().read(Query.rowsOf(Table.rows(name), types), sink);
  }
}
