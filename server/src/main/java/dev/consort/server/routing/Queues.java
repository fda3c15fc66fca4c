package dev.consort.server.routing;

import dev.consort.server.http.EventId;
import dev.consort.server.routing.RoutingLimits.Fill;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Each subscription's latest results, in order of message.
 *
 * <p>Reading removes nothing: a stream's reader keeps its own position, and a webhook's is stored.
 * A queue remembers how far {@link QueueRoom} has dropped, so a reader who was behind is told of a
 * gap.
 */
final class Queues {
  private static final int BATCH_CHARACTERS = 1 << 20;

  private static final String RESULTS_AFTER =
      """
      SELECT message, %s, result, is_json, dropped_through
      FROM delivery JOIN queue USING (subscription)
      WHERE subscription = ? AND message > ? ORDER BY message LIMIT ?"""
          .formatted(MessageNumbers.MARK);

  private Queues() {}

  static void append(Sql sql, String id, long message, String result, boolean isJson, Fill most)
      throws SQLException {
    long bytes =
        sql.number(
            "INSERT INTO delivery VALUES (?, ?, ?, ?) RETURNING octet_length(result)",
            id,
            message,
            result,
            isJson);
    Fill fill =
        sql.first(
                Fill::read,
                """
                UPDATE queue SET kept = kept + 1, unsent = unsent + 1, bytes = bytes + ?
                WHERE subscription = ? RETURNING kept, bytes""",
                bytes,
                id)
            .orElseThrow();
    QueueRoom.makeIn(sql, id, fill, most);
  }

  static void noteFailure(Sql sql, String id, String failure) throws SQLException {
    sql.update(
        "UPDATE queue SET failures = failures + 1, last_failure = ? WHERE subscription = ?",
        failure,
        id);
  }

  /** The first results after a message. One statement reads them and the gap, so the two agree. */
  static List<QueuedResult> after(Sql sql, String id, long position, int most) throws SQLException {
    List<QueuedResult> results = new ArrayList<>();
    try (ResultSet rows = sql.query(RESULTS_AFTER, id, position, most)) {
      long characters = 0;
      while (characters < BATCH_CHARACTERS && rows.next()) {
        long dropped = rows.getLong(5);
        var gap =
            results.isEmpty() && dropped > position
                ? new QueuedResult.Gap(position, dropped)
                : null;
        var message = new EventId(rows.getLong(1), rows.getLong(2));
        var result = new QueuedResult(message, id, rows.getString(3), rows.getBoolean(4), gap);
        results.add(result);
        characters += result.result().length();
      }
    }
    return results;
  }

  /** The oldest result that the webhook has not taken. */
  static Optional<QueuedResult> firstUnsent(Sql sql, String id) throws SQLException {
    long sent = sql.number("SELECT max(sent_through) FROM queue WHERE subscription = ?", id);
    return after(sql, id, sent, 1).stream().findFirst();
  }

  /** Records that the webhook took a result, which may have been dropped while on its way. */
  static int markSent(Sql sql, QueuedResult result) throws SQLException {
    return sql.update(
        """
        UPDATE queue SET sent_through = ?2,
          unsent = unsent - EXISTS(SELECT 1 FROM delivery WHERE subscription = ?1 AND message = ?2),
          missed = missed - (missed > 0 AND ?2 <= dropped_through)
        WHERE subscription = ?1""",
        result.subscription(),
        result.message().number());
  }
}
