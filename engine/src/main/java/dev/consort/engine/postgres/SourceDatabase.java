package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A transaction on the database that holds users' tables: the project's own, or one of its own. */
public final class SourceDatabase implements AutoCloseable {
  /** Under these, a value has the same text whoever asks for it. */
  public static final List<String> TEXT_SETTINGS =
      List.of(
          "TimeZone = 'UTC'",
          "DateStyle = 'ISO'",
          "IntervalStyle = postgres",
          "extra_float_digits = 1",
          "bytea_output = hex");

  private static final int LOCK_ATTEMPTS = 60;

  private final Session session;

  /** The project's tables, if this is the project's transaction. */
  private final @Nullable BoundTables tables;

  SourceDatabase(Session session, @Nullable BoundTables tables) {
    this.session = session;
    this.tables = tables;
  }

  /** The database of a project that runs inside PostgreSQL, as its transaction sees it. */
  public static SourceDatabase within(Transaction transaction) {
    return ((PostgresTransaction) transaction).sourceDatabase().configured();
  }

  /** One snapshot of any database. */
  public static SourceDatabase reading(PostgresUrl url) {
    return new SourceDatabase(new Session(url), null).begin("REPEATABLE READ");
  }

  /**
   * Runs and commits statements that lock users' tables. Their writes would queue behind a lock
   * that is waited for, so it waits briefly, lets them through, and tries again.
   */
  public static void altering(PostgresUrl url, Consumer<SourceDatabase> work) {
    try (var database = new SourceDatabase(new Session(url), null)) {
      for (int attempt = 1; ; attempt++) {
        try {
          database.begin("READ COMMITTED").defer("SET LOCAL lock_timeout = '400ms'");
          work.accept(database);
          database.commit();
          return;
        } catch (ConsortException failure) {
          if (failure.problems().get(0).category() != Problem.Category.BUSY
              || attempt == LOCK_ATTEMPTS) {
            throw failure;
          }
          database.session.rollback();
          database.rows("SELECT pg_sleep(0.6)");
          database.session.rollback();
        }
      }
    }
  }

  /** A value in a query. */
  public static String parameter(String value) {
    return Session.parameter(value);
  }

  /** The {@code schema} setting as SQL. */
  public static String schema(String setting) {
    return ProjectSchema.folded(setting);
  }

  /** The rows of a query as text, null being the empty text. */
  public List<List<String>> rows(String query) {
    return session.texts(query).stream()
        .map(row -> Stream.of(row).map(text -> Objects.requireNonNullElse(text, "")).toList())
        .toList();
  }

  /** Runs a statement before the next query, or the commit. */
  public void defer(String statement) {
    session.enqueue(statement);
  }

  /**
   * Makes a query's rows a table of the project. Many rows never leave the project's server, and
   * from another they are streamed.
   *
   * @param query has the columns {@code c0}, {@code c1} and so on
   * @param most at least as many as the query's rows
   * @return per column, whether it holds a null
   */
  public List<Boolean> copy(
      String query, long most, List<Type> types, Transaction project, Table target) {
    if (tables != null && most > HeldRows.MOST) {
      var shape = new RowShape(types, false);
      String copied = tables.fill(target, shape, query).reference();
      String nulls = shape.each(column -> "count(*) - count(" + shape.name(column) + ")");
      return LongStream.of(session.integers("SELECT " + nulls + " FROM " + copied))
          .mapToObj(count -> count > 0)
          .toList();
    }
    List<Boolean> nullable = new ArrayList<>(Collections.nCopies(types.size(), false));
    Consumer<Consumer<@Nullable Object[]>> rows =
        sink ->
            session.stream(
                query,
                types,
                row -> {
                  for (int column = 0; column < row.length; column++) {
                    if (row[column] == null) {
                      nullable.set(column, true);
                    }
                  }
                  sink.accept(row);
                });
    if (tables == null) {
      project.load(target, types, rows);
    } else {
      // One connection cannot fetch and load at once.
      List<@Nullable Object[]> few = new ArrayList<>();
      rows.accept(few::add);
      project.load(target, types, few::forEach);
    }
    return nullable;
  }

  /** Commits, unless this is the project's transaction, which commits in its own time. */
  public void commit() {
    if (tables == null) {
      session.execute("COMMIT");
    }
  }

  @Override
  public void close() {
    if (tables == null) {
      session.close();
    }
  }

  private SourceDatabase begin(String isolation) {
    defer("SET TRANSACTION ISOLATION LEVEL " + isolation);
    // It stays open while the project computes.
    defer("SET LOCAL idle_in_transaction_session_timeout = 0");
    defer("SET LOCAL jit = off");
    return configured();
  }

  private SourceDatabase configured() {
    TEXT_SETTINGS.forEach(setting -> defer("SET LOCAL " + setting));
    // A policy that would hide rows is then an error.
    defer("SET LOCAL row_security = off");
    return this;
  }
}
