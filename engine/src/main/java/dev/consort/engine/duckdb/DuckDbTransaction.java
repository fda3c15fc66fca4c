package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.EntryView;
import dev.consort.engine.FileShelf;
import dev.consort.engine.Shelf;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.SqlTransaction;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.TableNames;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;

/** A transaction on a connection of its own, which it closes. */
final class DuckDbTransaction extends SqlTransaction {

  /** The system's libraries are loaded once for the process. */
  private static volatile String platform = "";

  private final DuckDbStorage tables;
  private final Shelf shelf;
  private final CatalogEntries entries;

  DuckDbTransaction(
      Statements statements, DuckDbStorage storage, CatalogEntries entries, Path file) {
    super(new DuckDbDialect(), storage, statements);
    this.shelf =
        new FileShelf(file.resolveSibling("pool"), new ParquetShelving(storage, statements));
    this.tables = storage;
    this.entries = entries;
  }

  @Override
  public String platform() {
    if (platform.isEmpty()) {
      statements.query(
          new DuckDbScalars().platformQuery(),
          List.of(Type.TEXT),
          row -> platform = String.valueOf(row[0]));
    }
    return platform;
  }

  @Override
  public boolean loadsOnOwnThread() {
    return true;
  }

  @Override
  public boolean tryShare(Table change, int columns, Table keeper) {
    return tables.tryShare(change, columns, keeper);
  }

  @Override
  public void discardChangesOf(Predicate<String> nodes) {
    tables.discardChangesOf(nodes);
  }

  @Override
  public void expose(Relation relation) {
    statements.execute(
        "CREATE VIEW main." + TableNames.quote(relation.name()) + " AS " + publicRows(relation));
  }

  @Override
  public void conceal(Relation relation) {
    statements.execute("DROP VIEW IF EXISTS main." + TableNames.quote(relation.name()));
  }

  @Override
  public void exposeEntry(EntryView view) {
    String name = TableNames.quote(view.shape().name());
    statements.execute(
        "CREATE VIEW IF NOT EXISTS main." + name + " AS " + view.query(CatalogEntries.TABLE));
  }

  @Override
  public void concealEntry(EntryView view) {
    conceal(view.shape());
  }

  @Override
  public SortedMap<String, String> entries(String prefix) {
    SortedMap<String, String> found = entries.under(prefix);
    found.keySet().removeIf(key -> key.startsWith(CatalogEntries.PRIVATE));
    return found;
  }

  @Override
  public void store(Map<String, String> changed) {
    entries.store(changed);
  }

  @Override
  public Shelf shelf() {
    return shelf;
  }

  @Override
  public void commit() {
    statements.trace(statement -> {});
    entries.commit();
  }

  @Override
  public void close() {
    statements.attempt(
        connection -> {
          connection.close();
          return true;
        });
  }
}
