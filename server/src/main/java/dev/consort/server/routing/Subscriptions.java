package dev.consort.server.routing;

import dev.consort.formats.Printable;
import dev.consort.server.http.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored subscriptions. */
final class Subscriptions {
  private static final int PAGE = 200;
  private static final String SELECT =
      """
      SELECT id, query, webhook, kept, unsent, missed, failures, last_failure
      FROM subscription JOIN queue ON id = queue.subscription
      """;

  /**
   * A subscription and the state of its queue.
   *
   * @param unsent how many of the kept results the webhook has yet to take
   * @param missed how many results were dropped before the webhook took them
   * @param failures on how many messages the query has failed
   */
  record Stored(
      String id,
      String query,
      @Nullable Webhook webhook,
      long kept,
      long unsent,
      long missed,
      long failures,
      @Nullable String lastFailure) {}

  private Subscriptions() {}

  /** Adds or replaces one. A replacement keeps the queue. */
  static Stored put(Sql sql, String id, String query, @Nullable Webhook webhook)
      throws SQLException {
    sql.update(
        """
        INSERT INTO subscription VALUES (?1, ?2, ?3)
        ON CONFLICT DO UPDATE SET query = ?2, webhook = ?3""",
        id,
        query,
        webhook == null ? null : webhook.withSecrets());
    sql.update("INSERT OR IGNORE INTO queue(subscription) VALUES (?)", id);
    return find(sql, id).orElseThrow();
  }

  /** Removes one, with its queue. False if there was none. */
  static boolean delete(Sql sql, String id) throws SQLException {
    return sql.update("DELETE FROM subscription WHERE id = ?", id) > 0;
  }

  static Optional<Stored> find(Sql sql, String id) throws SQLException {
    return sql.first(Subscriptions::read, SELECT + "WHERE id = ?", id);
  }

  static Refusal unknown(String id) {
    return Refusal.notFound("there is no subscription " + Printable.excerpt(id));
  }

  /** The next few, in order of id. */
  static List<Stored> after(Sql sql, String id) throws SQLException {
    return sql.list(Subscriptions::read, SELECT + "WHERE id > ? ORDER BY id LIMIT ?", id, PAGE);
  }

  static Optional<Webhook> webhook(Sql sql, String id) throws SQLException {
    return sql.first(
        row -> Webhook.parse(row.getString(1)),
        "SELECT webhook FROM subscription WHERE id = ? AND webhook IS NOT NULL",
        id);
  }

  /** A figure of all queues together. */
  enum Total {
    BYTES("SELECT sum(bytes) FROM queue"),
    UNSENT(
        "SELECT sum(unsent) FROM queue JOIN subscription ON id = subscription WHERE webhook NOTNULL"),
    MISSED("SELECT sum(missed) FROM queue");

    private final String query;

    Total(String query) {
      this.query = query;
    }

    long read(Sql sql) throws SQLException {
      return sql.number(query);
    }
  }

  private static Stored read(ResultSet row) throws SQLException {
    String url = row.getString("webhook");
    return new Stored(
        row.getString("id"),
        row.getString("query"),
        url == null ? null : Webhook.parse(url),
        row.getLong("kept"),
        row.getLong("unsent"),
        row.getLong("missed"),
        row.getLong("failures"),
        row.getString("last_failure"));
  }
}
