package dev.consort.engine.tables;

import static dev.consort.engine.postgres.SourceDatabase.parameter;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.sql.Select;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The table or view that a source names, as one snapshot sees it. Every fault has its place. */
public final class SourceTable {
  /** A table is a source's only part, and every row that is loaded from it ends in this number. */
  public static final long PART = 1;

  private static final String READABLE = "relkind IN ('r', 'p', 'v', 'm', 'f')";

  /** A role's search path often starts with the project's schema, where a source has a view. */
  private static final String FIND =
      """
      SELECT c.oid, quote_ident(nspname) || '.' || quote_ident(relname), own AND relkind = 'v'
      FROM parse_ident(%s) parts, pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
        LATERAL (SELECT n.oid IS NOT DISTINCT FROM to_regnamespace(nullif(%s, '')) AS own) project
      WHERE relname = CAST(parts[cardinality(parts)] AS name) AND %s AND CASE cardinality(parts)
        WHEN 1 THEN nspname = ANY (current_schemas(false)) AND NOT own
        WHEN 2 THEN nspname = CAST(parts[1] AS name) END
      ORDER BY array_position(current_schemas(false), nspname) LIMIT 1""";

  /** The function sees the present, and the catalog's rows are those of the snapshot. */
  private static final String REWRITTEN =
      """
      SELECT relation FROM pg_locks, pg_relation_filenode(relation) present
      WHERE pid = pg_backend_pid() AND mode = 'AccessShareLock' AND present IS NOT NULL
        AND NOT EXISTS (SELECT FROM pg_class WHERE oid = relation AND relfilenode IN (0, present))""";

  private final SourceDatabase database;
  private final SourceFeed.External feed;
  private final List<ColumnReading> columns = new ArrayList<>();
  private String id = "";
  private String name;

  private SourceTable(SourceDatabase database, SourceFeed.External feed) {
    this.database = database;
    this.feed = feed;
    this.name = feed.location();
  }

  /**
   * Finds the table, checks that all of it can be read as declared, and holds it against DDL.
   *
   * @param projectSchema the {@code schema} setting, if this is the project's database
   */
  public static SourceTable open(
      SourceDatabase database,
      Relation source,
      SourceFeed.External feed,
      Optional<String> projectSchema) {
    var table = new SourceTable(database, feed);
    table.run(
        () -> {
          table.find(projectSchema.map(SourceDatabase::schema).orElse(""));
          table.match(source.columns());
          table.hold();
        });
    return table;
  }

  /** With its schema, as SQL would write it. */
  public String name() {
    return name;
  }

  /** Fails if some value does not fit. */
  public void check() {
    String counts = each(column -> "count(" + column.alias() + ")");
    run(() -> database.rows("SELECT " + counts + " FROM (" + converted("", whole()) + ") s"));
  }

  /** Loads every row, followed by {@link #PART}. Returns which columns hold a null. */
  public List<Boolean> copy(Transaction project, Table target) {
    if (!database.rows(REWRITTEN).isEmpty()) {
      throw new StaleSnapshot(name);
    }
    return copy(whole(), Long.MAX_VALUE, List.of(), project, target);
  }

  /** Loads a query of comparable values, followed by {@link #PART} and more integer columns. */
  List<Boolean> copy(
      String query, long most, List<String> more, Transaction project, Table target) {
    List<Type> types = new ArrayList<>(columns.stream().map(ColumnReading::type).toList());
    List<String> integers = new ArrayList<>(List.of(String.valueOf(PART)));
    integers.addAll(more);
    var after = new StringBuilder();
    for (String integer : integers) {
      after.append(", ").append(integer).append(" AS ").append(Select.column(types.size()));
      types.add(Type.INT);
    }
    return call(() ->
            database.copy(converted(after.toString(), query), most, types, project, target))
        .subList(0, columns.size());
  }

  SourceDatabase database() {
    return database;
  }

  String id() {
    return id;
  }

  List<ColumnReading> columns() {
    return columns;
  }

  /** One text per column, with commas between. */
  String each(Function<ColumnReading, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }

  void run(Runnable work) {
    call(
        () -> {
          work.run();
          return true;
        });
  }

  /** Runs work on this table, and words its failures for the source's author. */
  <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (ConsortException failure) {
      Problem problem = failure.problems().get(0);
      if (failure.getCause() instanceof SQLException error) {
        problem = explain(error, problem);
      }
      throw problem.at(feed.place()).exception();
    }
  }

  private Problem explain(SQLException error, Problem problem) {
    String message = String.valueOf(error.getMessage());
    return switch (String.valueOf(error.getSQLState())) {
      case "22P02" ->
          columns.stream()
              .flatMap(column -> column.misfit(message, name).stream())
              .findFirst()
              .orElse(problem);
      case "42501" ->
          problem.withHelp(
              message.contains("row-level security")
                  ? "a source is never part of a table: use a role that no policy restricts, such as one with BYPASSRLS"
                  : "a source takes SELECT on its columns and USAGE on their schema; capture also takes TRIGGER, and a schema for its log");
      case "40001" -> throw new StaleSnapshot(name);
      default -> problem;
    };
  }

  private void find(String projectSchema) {
    List<List<String>> found =
        database.rows(FIND.formatted(parameter(name), parameter(projectSchema), READABLE));
    if (found.isEmpty()) {
      throw Problem.of(Problem.Category.NAME, "the database has no table " + name)
          .withHelp(
              Spelling.didYouMean(
                  name, spellings(), "write it as SQL would, with its schema: \"public.orders\""))
          .exception();
    }
    id = found.get(0).get(0);
    name = found.get(0).get(1);
    if (found.get(0).get(2).equals("t")) {
      throw Problem.of(Problem.Category.CYCLE, name + " is a view in this project's own schema")
          .withHelp("rules and views read the project's relations by name, with no source")
          .exception();
    }
  }

  private List<String> spellings() {
    String schema = name.contains(".") ? "relnamespace::regnamespace || '.' || " : "";
    return database
        .rows("SELECT " + schema + "quote_ident(relname) FROM pg_class WHERE " + READABLE)
        .stream()
        .map(row -> row.get(0))
        .filter(other -> !other.equals(name))
        .toList();
  }

  private void match(List<Column> declared) {
    List<TableColumn> all = TableColumn.of(database, id);
    for (int position = 0; position < declared.size(); position++) {
      String selector = feed.selectors().get(position);
      Column column = declared.get(position);
      TableColumn from =
          TableColumn.named(selector.isEmpty() ? column.name() : selector, all, name);
      columns.add(ColumnReading.of(position, from, column, name));
    }
  }

  /** Reading no rows takes the same locks and privileges as reading all. */
  private void hold() {
    String query = "SELECT CAST(to_regclass(%s) AS oid), count(*) FROM (%s LIMIT 0) s";
    if (!database.rows(query.formatted(parameter(name), whole())).get(0).get(0).equals(id)) {
      throw new StaleSnapshot(name);
    }
  }

  private String whole() {
    return "SELECT " + each(column -> column.comparable(column.from().quoted())) + " FROM " + name;
  }

  private String converted(String after, String comparables) {
    return "SELECT " + each(ColumnReading::converted) + after + " FROM (" + comparables + ") s";
  }
}
