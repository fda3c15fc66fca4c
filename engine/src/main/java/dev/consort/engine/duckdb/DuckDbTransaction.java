package dev.consort.engine.duckdb;

import dev.consort.algebra.Expr;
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
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A transaction on a connection of its own, which it closes. */
final class DuckDbTransaction extends SqlTransaction {
  private static final String CATALOG = DuckDbStorage.SCHEMA + ".catalog";

  /** The system's libraries are loaded once for the process. */
  private static volatile String platform = "";

  private final DuckDbStorage tables;
  private final Shelf shelf;
  private final CommittedState committed;
  private @Nullable SortedMap<String, String> state;
  private boolean hasCatalog;

  DuckDbTransaction(
      Statements statements,
      DuckDbStorage storage,
      Path file,
      boolean writes,
      CommittedState committed) {
    super(new DuckDbDialect(), storage, statements);
    shelf = new FileShelf(file.resolveSibling("pool"), new ParquetShelving(storage, statements));
    this.tables = storage;
    this.committed = committed;
    hasCatalog = committed.isKnown() || findsCatalog(statements);
    state = committed.begin(() -> statements.execute("BEGIN"));
    if (writes && !hasCatalog) {
      statements.execute("CREATE SCHEMA " + DuckDbStorage.SCHEMA);
      statements.execute("CREATE TABLE " + CATALOG + " (key VARCHAR, value VARCHAR)");
      hasCatalog = true;
    }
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

  /** Trying it takes a fraction of the time that listing the tables does. */
  private static boolean findsCatalog(Statements statements) {
    return statements.attempt(
        connection -> {
          try (PreparedStatement statement =
              connection.prepareStatement("SELECT 1 FROM " + CATALOG)) {
            return statement.getMetaData().getColumnCount() == 1;
          } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).contains("does not exist")) {
              return false;
            }
            throw e;
          }
        });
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
    statements.execute("CREATE VIEW IF NOT EXISTS main." + name + " AS " + view.query(CATALOG));
  }

  @Override
  public void concealEntry(EntryView view) {
    conceal(view.shape());
  }

  @Override
  public SortedMap<String, String> entries(String prefix) {
    if (!prefix.startsWith(CommittedState.PREFIX)) {
      return select(prefix);
    }
    if (state == null) {
      state = select(CommittedState.PREFIX);
    }
    return new TreeMap<>(state.subMap(prefix, prefix + Character.MAX_VALUE));
  }

  private SortedMap<String, String> select(String prefix) {
    SortedMap<String, String> entries = new TreeMap<>();
    if (hasCatalog) {
      statements.query(
          "SELECT key, value FROM "
              + CATALOG
              + " WHERE starts_with(key, "
              + new DuckDbScalars().render(Expr.of(prefix))
              + ")",
          List.of(Type.TEXT, Type.TEXT),
          row -> entries.put(String.valueOf(row[0]), String.valueOf(row[1])));
    }
    return entries;
  }

  @Override
  public void store(Map<String, String> entries) {
    if (entries.isEmpty()) {
      return;
    }
    if (state != null) {
      state = new TreeMap<>(state);
      state.putAll(entries);
      state.keySet().removeIf(key -> !key.startsWith(CommittedState.PREFIX));
      state.values().removeIf(String::isEmpty);
    }
    List<String> keys = List.copyOf(entries.keySet());
    statements.execute(
        "DELETE FROM " + CATALOG + " WHERE key IN (" + repeated("?", keys.size()) + ")", keys);
    List<String> pairs =
        entries.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
            .toList();
    if (!pairs.isEmpty()) {
      statements.execute(
          "INSERT INTO " + CATALOG + " VALUES " + repeated("(?, ?)", pairs.size() / 2), pairs);
    }
  }

  private static String repeated(String item, int times) {
    return String.join(", ", Collections.nCopies(times, item));
  }

  @Override
  public Shelf shelf() {
    return shelf;
  }

  @Override
  public void commit() {
    statements.trace(statement -> {});
    committed.commit(() -> statements.execute("COMMIT"), state);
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
