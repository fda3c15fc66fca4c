package dev.consort.server.routing;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Each subscription's latest results, in order of message.
 *
 * <p>Reading removes nothing: a stream's reader keeps its own position, and a webhook's is stored.
 * A full queue drops its oldest results, since refusing the message would let one subscriber stop
 * all the others. It remembers how far it has dropped, so a reader who was behind is told of a gap.
 */
final class Queues {
  private static final int BATCH_CHARACTERS = 1 << 20;

  private record Fill(long kept, long bytes) {}

  private Queues() {}

  /** Gives the next message its number. */
  static long numberMessage(Sql sql) throws SQLException {
    return sql.number("UPDATE messages SET last = last + 1 RETURNING last");
  }

  static long lastMessage(Sql sql) throws SQLException {
    return sql.number("SELECT last FROM messages");
  }

  static void append(Sql sql, String id, long message, String result, RoutingLimits limits)
      throws SQLException {
    long bytes =
        sql.number(
            "INSERT INTO delivery VALUES (?, ?, ?) RETURNING octet_length(result)",
            id,
            message,
            result);
    Fill fill =
        sql.first(
                row -> new Fill(row.getLong(1), row.getLong(2)),
                """
                UPDATE queue SET kept = kept + 1, unsent = unsent + 1, bytes = bytes + ?
                WHERE subscription = ? RETURNING kept, bytes""",
                bytes,
                id)
            .orElseThrow();
    // The newest always stays, to carry word of the gap.
    while (fill.kept() > 1
        && (fill.kept() > limits.queueResults() || fill.bytes() > limits.queueBytes())) {
      fill = new Fill(fill.kept() - 1, fill.bytes() - dropOldest(sql, id));
    }
  }

  /** Gives the bytes freed. */
  private static long dropOldest(Sql sql, String id) throws SQLException {
    long message = sql.number("SELECT min(message) FROM delivery WHERE subscription = ?", id);
    long bytes =
        sql.number(
            "DELETE FROM delivery WHERE subscription = ? AND message = ?"
                + " RETURNING octet_length(result)",
            id,
            message);
    sql.update(
        """
        UPDATE queue SET kept = kept - 1, bytes = bytes - ?3, dropped_through = ?2,
          unsent = unsent - (?2 > sent_through),
          missed = missed
            + (?2 > sent_through AND (SELECT webhook IS NOT NULL FROM subscription WHERE id = ?1))
        WHERE subscription = ?1""",
        id,
        message,
        bytes);
    return bytes;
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
    try (ResultSet rows =
        sql.query(
            """
            SELECT message, result, dropped_through FROM delivery JOIN queue USING (subscription)
            WHERE subscription = ? AND message > ? ORDER BY message LIMIT ?""",
            id,
            position,
            most)) {
      long characters = 0;
      while (characters < BATCH_CHARACTERS && rows.next()) {
        long dropped = rows.getLong(3);
        var gap =
            results.isEmpty() && dropped > position
                ? new QueuedResult.Gap(position, dropped)
                : null;
        var result = new QueuedResult(rows.getLong(1), id, rows.getString(2), gap);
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
        result.message());
  }
}
