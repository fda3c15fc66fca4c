package dev.consort.server.routing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.formats.Printable;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored subscriptions. */
final class Subscriptions {
  private static final int PAGE = 200;
  private static final String SELECT =
      """
      SELECT id, query, webhook, headers, secret, may_drop, kept, unsent, missed, failures, last_failure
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
    WebhookHeaders headers = webhook == null ? WebhookHeaders.NONE : webhook.headers();
    ObjectNode ownHeaders = Json.object();
    headers.withValues().forEach(ownHeaders::put);
    sql.update(
        """
        INSERT INTO subscription VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
        SET query = ?2, webhook = ?3, headers = ?4, secret = ?5, may_drop = ?6""",
        id,
        query,
        webhook == null ? null : webhook.withSecrets(),
        ownHeaders.toString(),
        headers.secret(),
        webhook != null && webhook.whenFull() == Webhook.WhenFull.DROP);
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
    return Refusal.notFound("there is no subscription " + Printable.name(id));
  }

  /** The next few, in order of id. */
  static List<Stored> after(Sql sql, String id) throws SQLException {
    return sql.list(Subscriptions::read, SELECT + "WHERE id > ? ORDER BY id LIMIT ?", id, PAGE);
  }

  static Optional<Webhook> webhook(Sql sql, String id) throws SQLException {
    return sql.first(
        Subscriptions::readWebhook,
        "SELECT webhook, headers, secret, may_drop FROM subscription WHERE id = ? AND webhook NOTNULL",
        id);
  }

  /** A figure of all queues together. */
  enum Total {
    BYTES("SELECT bytes FROM total"),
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
    return new Stored(
        row.getString("id"),
        row.getString("query"),
        row.getString("webhook") == null ? null : readWebhook(row),
        row.getLong("kept"),
        row.getLong("unsent"),
        row.getLong("missed"),
        row.getLong("failures"),
        row.getString("last_failure"));
  }

  private static Webhook readWebhook(ResultSet row) throws SQLException {
    Map<String, String> own = new LinkedHashMap<>();
    try {
      Json.MAPPER
          .readTree(row.getString("headers"))
          .forEachEntry((name, value) -> own.put(name, value.asText()));
    } catch (JsonProcessingException quotingSecrets) {
      throw new SQLException("a webhook's headers are damaged");
    }
    return Webhook.parse(
        row.getString("webhook"),
        new WebhookHeaders(own, row.getString("secret")),
        row.getBoolean("may_drop") ? Webhook.WhenFull.DROP : Webhook.WhenFull.REFUSE);
  }
}
