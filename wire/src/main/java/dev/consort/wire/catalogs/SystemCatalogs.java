package dev.consort.wire.catalogs;

import dev.consort.algebra.program.Program;
import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.project.catalog.Catalog;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.QueryText;
import dev.consort.wire.statements.StatementLexer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The catalogs of the latest program that a session has asked about. They are built on demand. */
public final class SystemCatalogs implements AutoCloseable {
  private @Nullable Program described;
  private @Nullable DuckDBConnection database;
  private Set<String> tableFunctions = Set.of();

  /**
   * Readies a query of the catalogs.
   *
   * @param name what the client calls the database
   * @param writer puts in the parameters and the session's functions
   */
  public synchronized CatalogQuery prepare(
      Catalog catalog,
      String name,
      List<Lexeme> query,
      java.util.function.Function<List<Lexeme>, QueryText> writer) {
    if (!query.get(0).startsQuery()) {
      throw query.get(0).error("expected a query");
    }
    try {
      connect(catalog, name).close();
      List<Lexeme> whole = StatementLexer.statements(writer.apply(query).file().text()).get(0);
      String sql = new CatalogSql(tableFunctions).write(whole);
      return new CatalogQuery(sql, () -> connect(catalog, name));
    } catch (SQLException failure) {
      throw CatalogQuery.explain(failure);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException unneeded) {
      // It holds nothing that could be lost.
    }
    database = null;
  }

  /** A connection keeps its database alive, also after another has taken that one's place. */
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  private synchronized Connection connect(Catalog catalog, String name) throws SQLException {
    if (database == null || described != catalog.program()) {
      close();
      database = build(catalog);
      described = catalog.program();
    }
    Connection own = database.duplicate();
    try (Statement statement = own.createStatement()) {
      statement.execute("SET VARIABLE client_database = " + CatalogSql.literal(name));
      // All sessions share the catalogs.
      statement.execute("BEGIN TRANSACTION READ ONLY");
      return own;
    } catch (SQLException failure) {
      own.close();
      throw failure;
    }
  }

  /** Before any client's SQL runs, it is locked away from files, extensions and its settings. */
  private DuckDBConnection build(Catalog catalog) throws SQLException {
    Properties options = DuckDbEngine.commonOptions();
    options.putAll(Map.of("threads", "1", "memory_limit", "256MB", "temp_directory", ""));
    DuckDBConnection made = DuckDBConnection.newConnection("jdbc:duckdb:", false, null, options);
    try (Statement statement = made.createStatement()) {
      statement.execute(CatalogSql.SCHEMA);
      new CatalogRows(catalog).insertInto(made);
      statement.execute("SET enable_external_access = false; SET lock_configuration = true");
      if (tableFunctions.isEmpty()) {
        tableFunctions = tableFunctions(statement);
      }
      return made;
    } catch (SQLException | RuntimeException failure) {
      made.close();
      throw failure;
    }
  }

  private static Set<String> tableFunctions(Statement statement) throws SQLException {
    Set<String> names = new HashSet<>(Set.of("current_setting"));
    try (ResultSet rows =
        statement.executeQuery(
            "SELECT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    names.removeAll(Set.of("unnest", "generate_series", "repeat"));
    return names;
  }
}
