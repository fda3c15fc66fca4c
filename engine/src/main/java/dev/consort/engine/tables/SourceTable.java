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
  /** A table is a source's only part. Its rows end in this number, unless in a {@link RowKey}'s. */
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
  private final List<Column> declared;
  private final UnreadColumns unread;

  /** Those of the declared columns that the table still has. */
  private final List<ColumnReading> columns = new ArrayList<>();

  private final List<String> notes = new ArrayList<>();
  private String numbering = String.valueOf(PART);
  private String id = "";
  private String name;

  private SourceTable(
      SourceDatabase database,
      SourceFeed.External feed,
      List<Column> declared,
      UnreadColumns unread) {
    this.declared = declared;
    this.unread = unread;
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
      Optional<String> projectSchema,
      UnreadColumns unread) {
    var table = new SourceTable(database, feed, source.columns(), unread);
    table.run(
        () -> {
          table.find(projectSchema.map(SourceDatabase::schema).orElse(""));
          table.match();
          table.hold();
        });
    return table;
  }

  /** With its schema, as SQL would write it. */
  public String name() {
    return name;
  }

  /** Says which unread columns are given as null, wholly or in part. */
  public List<String> notes() {
    return notes;
  }

  /** Fails if some value does not fit. */
  public void check() {
    String counts = each(column -> "count(" + column.alias() + ")");
    run(() -> database.rows("SELECT " + counts + " FROM (" + converted("", whole("")) + ") s"));
  }

  /** Loads every row, followed by its number. Returns which columns hold a null. */
  public List<Boolean> copy(Transaction project, Table target) {
    if (!database.rows(REWRITTEN).isEmpty()) {
      throw new StaleSnapshot(name);
    }
    String numbered = whole(", CAST(" + numbering + " AS bigint) AS number");
    return copy(numbered, Long.MAX_VALUE, List.of("number"), project, target);
  }

  /** Loads a query of comparable values, followed by some integers. */
  List<Boolean> copy(
      String query, long most, List<String> integers, Transaction project, Table target) {
    List<Type> types = new ArrayList<>(Column.types(declared));
    var after = new StringBuilder();
    for (String integer : integers) {
      after.append(", ").append(integer).append(" AS ").append(Select.column(types.size()));
      types.add(Type.INT);
    }
    return call(() ->
            database.copy(converted(after.toString(), query), most, types, project, target))
        .subList(0, declared.size());
  }

  /** Has each row end in the value of an expression over the table. */
  void numberBy(String expression) {
    numbering = expression;
  }

  int width() {
    return declared.size();
  }

  public UnreadColumns unread() {
    return unread;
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
      List<Problem> problems =
          failure.getCause() instanceof SQLException error
              ? List.of(explain(error, failure.problems().get(0)))
              : failure.problems();
      throw new ConsortException(problems.stream().map(each -> each.at(feed.place())).toList());
    }
  }

  private Problem explain(SQLException error, Problem problem) {
    String message = String.valueOf(error.getMessage());
    return switch (String.valueOf(error.getSQLState())) {
      case "22P02" -> misfit(message).orElse(problem);
      case "42501" ->
          problem.withHelp(
              message.contains("row-level security")
                  ? "a source is never part of a table: use a role that no policy restricts, such as one with BYPASSRLS"
                  : "a source takes SELECT on its columns and USAGE on their schema; capture also takes TRIGGER, and a schema for its log");
      case "40001" -> throw new StaleSnapshot(name);
      default -> problem;
    };
  }

  private Optional<Problem> misfit(String message) {
    for (ColumnReading column : columns) {
      Optional<Problem> misfit = column.misfit(message, name);
      if (misfit.isPresent() && unread.positions().contains(column.position())) {
        throw new UnreadColumns.MisfitFound(column.position());
      } else if (misfit.isPresent()) {
        return misfit;
      }
    }
    return Optional.empty();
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

  private void match() {
    List<TableColumn> all = TableColumn.of(database, id);
    for (int position = 0; position < declared.size(); position++) {
      String selector = feed.selectors().get(position);
      Column column = declared.get(position);
      String asNull = "; since nothing reads `%s`, it is null".formatted(column.name());
      try {
        TableColumn from =
            TableColumn.named(selector.isEmpty() ? column.name() : selector, all, name);
        columns.add(ColumnReading.of(position, from, column, name));
        if (unread.misfitting().contains(position)) {
          notes.add(
              "%s has held values that do not fit %s%s for those"
                  .formatted(name, column.typeName(), asNull));
        }
      } catch (ConsortException gone) {
        boolean isLastChance = columns.isEmpty() && position == declared.size() - 1;
        if (!unread.positions().contains(position) || isLastChance) {
          throw gone;
        }
        notes.add(gone.problems().get(0).message() + asNull);
      }
    }
  }

  /** Reading no rows takes the same locks and privileges as reading all. */
  private void hold() {
    String query = "SELECT CAST(to_regclass(%s) AS oid), count(*) FROM (%s LIMIT 0) s";
    if (!database.rows(query.formatted(parameter(name), whole(""))).get(0).get(0).equals(id)) {
      throw new StaleSnapshot(name);
    }
  }

  private String whole(String after) {
    String values = each(column -> column.comparable(column.from().quoted()));
    return "SELECT " + values + after + " FROM " + name;
  }

  private String converted(String after, String comparables) {
    List<String> values = new ArrayList<>();
    for (Column column : declared) {
      values.add(ColumnReading.nullOf(column.type()) + " AS " + Select.column(values.size()));
    }
    for (ColumnReading column : columns) {
      boolean isLenient = unread.misfitting().contains(column.position());
      values.set(column.position(), isLenient ? column.convertedOrNull() : column.converted());
    }
    return "SELECT " + String.join(", ", values) + after + " FROM (" + comparables + ") s";
  }
}
