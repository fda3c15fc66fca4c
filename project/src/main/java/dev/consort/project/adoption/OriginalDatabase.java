package dev.consort.project.adoption;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.engine.postgres.PostgresProblems;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.SourceDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One snapshot of the database that is imported, which cannot change it. */
final class OriginalDatabase implements AutoCloseable {
  private static final int FETCHED = 1000;

  private final PostgresUrl url;
  private final Connection connection;

  OriginalDatabase(String url, Map<String, String> environment) {
    this.url = new PostgresUrl(url, environment);
    try {
      connection = this.url.connect(Map.of("binaryTransfer", "false"));
    } catch (SQLException failure) {
      throw PostgresProblems.connecting(failure, this.url);
    }
    execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    // It stays open while the views are built.
    execute("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL row_security = off");
    SourceDatabase.TEXT_SETTINGS.forEach(setting -> execute("SET LOCAL " + setting));
  }

  void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw PostgresProblems.running(failure, url);
    }
  }

  /** What {@code now()} gives in the snapshot. */
  Instant now() {
    String microseconds =
        rows("SELECT CAST(extract(epoch FROM now()) * 1000000 AS bigint)").get(0).get(0);
    return Instant.EPOCH.plus(Long.parseLong(microseconds), ChronoUnit.MICROS);
  }

  /** A null is the empty text. */
  List<List<String>> rows(String query) {
    List<List<String>> rows = new ArrayList<>();
    stream(query, row -> rows.add(Stream.of(row).map(text -> Objects.toString(text, "")).toList()));
    return rows;
  }

  /** Gives each row as PostgreSQL prints it. The snapshot outlasts a query that fails. */
  void stream(String query, Consumer<@Nullable String[]> rows) {
    execute("SAVEPOINT reading");
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute("DECLARE result NO SCROLL CURSOR FOR " + query);
      for (int fetched = FETCHED; fetched == FETCHED; ) {
        Cancellation.current().check();
        try (ResultSet some = statement.executeQuery("FETCH " + FETCHED + " FROM result")) {
          for (fetched = 0; some.next(); fetched++) {
            @Nullable String[] row = new String[some.getMetaData().getColumnCount()];
            for (int at = 0; at < row.length; at++) {
              row[at] = some.getString(at + 1);
            }
            rows.accept(row);
          }
        }
      }
    } catch (SQLException failure) {
      throw PostgresProblems.running(failure, url);
    } finally {
      execute("ROLLBACK TO reading; RELEASE reading");
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException gone) {
      // Nothing was written.
    }
  }
}
