package dev.consort.engine.duckdb;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.Statements;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The catalog as one transaction has it. A statement takes a millisecond however little it does, so
 * nothing is read twice, and all is written together at the commit.
 */
final class CatalogEntries {
  static final String TABLE = DuckDbStorage.SCHEMA + ".catalog";

  /** Starts the keys that only the engine knows of. */
  static final String PRIVATE = CommittedState.PREFIX + "#duckdb/";

  private final Statements statements;
  private final CommittedState committed;
  private final boolean exists;

  /** The entries that the transaction began with, by each prefix that has been asked for. */
  private final Map<String, SortedMap<String, String>> found = new HashMap<>();

  private final SortedMap<String, String> written = new TreeMap<>();

  /** Begins the transaction. */
  CatalogEntries(Statements statements, CommittedState committed, boolean writes) {
    this.statements = statements;
    this.committed = committed;
    boolean existed = committed.isKnown() || findsTable(statements);
    SortedMap<String, String> state = committed.begin(() -> statements.execute("BEGIN"));
    if (state != null) {
      found.put(CommittedState.PREFIX, state);
    }
    if (writes && !existed) {
      statements.execute("CREATE SCHEMA " + DuckDbStorage.SCHEMA);
      statements.execute("CREATE TABLE " + TABLE + " (key VARCHAR, value VARCHAR)");
    }
    exists = existed || writes;
  }

  /** A map of the caller's own. */
  SortedMap<String, String> under(String prefix) {
    String read = prefix.startsWith(CommittedState.PREFIX) ? CommittedState.PREFIX : prefix;
    String end = prefix + Character.MAX_VALUE;
    SortedMap<String, String> began = found.computeIfAbsent(read, this::select);
    SortedMap<String, String> entries =
        new TreeMap<>(read.equals(prefix) ? began : began.subMap(prefix, end));
    written.tailMap(prefix).entrySet().stream()
        .takeWhile(entry -> entry.getKey().startsWith(prefix))
        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    entries.values().removeIf(String::isEmpty);
    return entries;
  }

  /** The empty text removes one. */
  void store(Map<String, String> entries) {
    written.putAll(entries);
  }

  /** Commits the transaction. */
  void commit() {
    write();
    SortedMap<String, String> state =
        found.containsKey(CommittedState.PREFIX) ? under(CommittedState.PREFIX) : null;
    committed.commit(() -> statements.execute("COMMIT"), state);
  }

  private void write() {
    if (written.isEmpty()) {
      return;
    }
    // Parameters would have DuckDB plan each statement twice.
    String keys =
        written.keySet().stream().map(new DuckDbScalars()::quote).collect(Collectors.joining(", "));
    statements.execute("DELETE FROM " + TABLE + " WHERE key IN (" + keys + ")");
    var batch = new RowBatch(List.of(Type.TEXT, Type.TEXT));
    written.forEach(
        (key, value) -> {
          if (!value.isEmpty()) {
            batch.add(key, value);
          }
        });
    BatchFunction.insert(statements, TABLE, batch);
  }

  private SortedMap<String, String> select(String prefix) {
    SortedMap<String, String> entries = new TreeMap<>();
    if (exists) {
      statements.query(
          "SELECT key, value FROM %s WHERE starts_with(key, %s)"
              .formatted(TABLE, new DuckDbScalars().render(Expr.of(prefix))),
          List.of(Type.TEXT, Type.TEXT),
          row -> entries.put(String.valueOf(row[0]), String.valueOf(row[1])));
    }
    return entries;
  }

  /** Trying it takes a fraction of the time that listing the tables does. */
  private static boolean findsTable(Statements statements) {
    return statements.attempt(
        connection -> {
          try (PreparedStatement statement =
              connection.prepareStatement("SELECT 1 FROM " + TABLE)) {
            return statement.getMetaData().getColumnCount() == 1;
          } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).contains("does not exist")) {
              return false;
            }
            throw e;
          }
        });
  }
}
