package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.Statements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * One connection. Statements are prepared, and those whose answers are not needed are sent with the
 * next one that is. A parameter is part of a statement's text, between the marks of {@link
 * #parameter}, so that the shared generator need not know of it.
 */
final class Session implements AutoCloseable {
  /** PostgreSQL's text cannot hold this character, so it is never data. */
  private static final String MARK = "\0";

  private static final int FETCH_ROWS = 2_000;

  /** Past this, a batch would crowd the heap, or pass the driver's limit on parameters. */
  private static final int LONGEST_BATCH = 200_000;

  /**
   * The server tries a merge join in one order of its keys for each key, so n keys take it n²
   * memory and n³ time, which no setting bounds. A few hundred take gigabytes or minutes.
   */
  private static final int MOST_MERGE_KEYS = 64;

  private static final Map<String, String> DRIVER_OPTIONS =
      Map.of(
          "stringtype", "unspecified",
          "binaryTransfer", "false",
          "prepareThreshold", "2",
          "assumeMinServerVersion", "14");

  private final PostgresUrl url;
  private final Connection connection;
  private final StringBuilder waiting = new StringBuilder();
  private @Nullable Consumer<String> trace;

  /** Reads the last statement's answer. */
  private interface Answer<T> {
    T read(long written, ResultSet results) throws SQLException;
  }

  Session(PostgresUrl url) {
    this.url = url;
    try {
      connection = url.connect(DRIVER_OPTIONS);
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw PostgresProblems.connecting(e, url);
    }
  }

  /** A value in a statement. The server infers its type. */
  static String parameter(@Nullable String value) {
    return MARK + (value == null ? "" : "=" + PostgresScalars.storable(value)) + MARK;
  }

  void trace(@Nullable Consumer<String> listener) {
    trace = listener;
  }

  /** Runs a statement before the next one whose answer is needed. */
  void defer(String sql) {
    report(sql);
    enqueue(sql);
  }

  /** Like {@link #defer}, for bookkeeping that is no part of a plan. */
  void enqueue(String sql) {
    if (waiting.length() > LONGEST_BATCH) {
      flush();
    }
    if (mayJoinWidely(sql)) {
      enqueue("SET LOCAL enable_mergejoin = off");
    }
    waiting.append(waiting.isEmpty() ? "" : ";\n").append(sql);
  }

  /** It goes by the text, so that no statement escapes. A hash join serves any that it mistakes. */
  private static boolean mayJoinWidely(String sql) {
    int equalities = 0;
    for (int at = sql.indexOf(" = "); at >= 0; at = sql.indexOf(" = ", at + 1)) {
      equalities++;
    }
    return equalities > MOST_MERGE_KEYS;
  }

  /** Returns the number of rows that the statement wrote. */
  long execute(String sql) {
    report(sql);
    return send(sql, 0, 0, (written, results) -> written);
  }

  /** The rows of a query, as text. */
  List<@Nullable String[]> texts(String sql) {
    return send(sql, 0, 0, (written, results) -> allTexts(results));
  }

  /** At most so many of the rows of a plan's query, as text. */
  List<@Nullable String[]> firstTexts(String sql, int most) {
    report(sql);
    return send(sql, most, 0, (written, results) -> allTexts(results));
  }

  /** The first column of a query, which has no null. */
  List<String> column(String sql) {
    return texts(sql).stream().map(row -> Objects.requireNonNull(row[0])).toList();
  }

  /** The one row of a query whose columns are integers, null being 0. */
  long[] integers(String sql) {
    return Stream.of(texts(sql).get(0))
        .mapToLong(text -> text == null ? 0 : Long.parseLong(text))
        .toArray();
  }

  void stream(String sql, List<Type> types, Consumer<@Nullable Object[]> rows) {
    Cancellation cancellation = Cancellation.current();
    cancellation.check();
    // Sent with a cursor, waiting DDL would find the last query still open on its table.
    flush();
    send(
        sql,
        0,
        FETCH_ROWS,
        (written, results) -> {
          while (results.next()) {
            cancellation.check();
            rows.accept(Statements.row(results, types));
          }
          return true;
        });
  }

  CopyIn copy(String sql) {
    flush();
    return attempt(unused -> connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql));
  }

  void flush() {
    if (!waiting.isEmpty()) {
      send("", 0, 0, (written, results) -> true);
    }
  }

  void rollback() {
    waiting.setLength(0);
    attempt(
        unused -> {
          connection.rollback();
          return true;
        });
  }

  <T> T attempt(Statements.Work<T> work) {
    try {
      return work.with(connection);
    } catch (SQLException e) {
      Cancellation.current().check();
      throw PostgresProblems.running(e, url);
    }
  }

  @Override
  public void close() {
    attempt(
        unused -> {
          connection.close();
          return true;
        });
  }

  private <T> T send(String last, int mostRows, int fetchRows, Answer<T> answer) {
    if (!last.isEmpty()) {
      enqueue(last);
    }
    String[] pieces = waiting.toString().split(MARK, -1);
    waiting.setLength(0);
    var sql = new StringBuilder();
    for (int piece = 0; piece < pieces.length; piece++) {
      sql.append(piece % 2 == 0 ? pieces[piece] : "?");
    }
    return attempt(
        unused -> {
          try (PreparedStatement statement = connection.prepareStatement(sql.toString());
              var unusedWatch = Cancellation.current().watch(this::cancel)) {
            for (int piece = 1; piece < pieces.length; piece += 2) {
              statement.setString(piece / 2 + 1, value(pieces[piece]));
            }
            statement.setMaxRows(mostRows);
            statement.setFetchSize(fetchRows);
            // Only the last statement of a batch is ever a query.
            boolean hasRows = statement.execute();
            long written = -1;
            while (!hasRows && statement.getLargeUpdateCount() >= 0) {
              written = statement.getLargeUpdateCount();
              hasRows = statement.getMoreResults();
            }
            return answer.read(written, statement.getResultSet());
          }
        });
  }

  /** A statement's own cancel works only once, and not while its cursor fetches. */
  private void cancel() throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  private void report(String sql) {
    if (trace != null) {
      String[] pieces = sql.split(MARK, -1);
      for (int piece = 1; piece < pieces.length; piece += 2) {
        String value = value(pieces[piece]);
        pieces[piece] = value == null ? "NULL" : "'" + value.replace("'", "''") + "'";
      }
      trace.accept(String.join("", pieces));
    }
  }

  private static @Nullable String value(String marked) {
    return marked.isEmpty() ? null : marked.substring(1);
  }

  private static List<@Nullable String[]> allTexts(ResultSet results) throws SQLException {
    List<@Nullable String[]> rows = new ArrayList<>();
    int width = results.getMetaData().getColumnCount();
    while (results.next()) {
      @Nullable String[] row = new String[width];
      for (int column = 0; column < width; column++) {
        row[column] = results.getString(column + 1);
      }
      rows.add(row);
    }
    return rows;
  }
}
