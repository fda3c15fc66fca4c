package dev.consort.engine.spark;

import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.sql.Scope;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.TableNames;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The tables that one query reads, gathered while its SQL is written. */
final class QueryTables implements Scope {
  private final Tables tables;
  private final FilePruning pruning;
  private final Map<String, TableRows> read = new HashMap<>();

  QueryTables(Tables tables, Query query) {
    this.tables = tables;
    this.pruning = new FilePruning(tables, query);
  }

  @Override
  public Optional<String> find(Table table) {
    boolean mayVanish = table.isScratch() || table.isChange();
    if (mayVanish && tables.count(table) == 0) {
      return Optional.empty();
    }
    String name = TableNames.of(table);
    TableRows needed = read.computeIfAbsent(name, unused -> pruning.needed(table));
    return mayVanish && needed.count() == 0 ? Optional.empty() : Optional.of(Jobs.reference(name));
  }

  /** Spark joins in the order written, so the smallest go first. */
  @Override
  public long rank(Table table) {
    return tables.find(table).map(TableRows::count).orElse(0L);
  }

  /** Leaves out the tables of terms that turned out to be empty. */
  Map<String, TableRows> in(Select select) {
    read.keySet().removeIf(name -> !select.sql().contains(Jobs.reference(name)));
    return read;
  }
}
