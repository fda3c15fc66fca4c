package dev.consort.server.routing;

import dev.consort.algebra.errors.Problem;
import dev.consort.server.http.Refusal;
import dev.consort.server.routing.RoutingLimits.Fill;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * Keeps the queues within their limits, by dropping their oldest results. A result that a webhook
 * has yet to take is <em>owed</em>, unless its subscription allows dropping. Where only owed
 * results are left to drop, the message is refused.
 */
final class QueueRoom {
  private static final String QUEUES = " FROM queue JOIN subscription ON id = queue.subscription";

  /** A webhook takes results in order, so the oldest is unsent only if all are. */
  private static final String OLDEST_IS_OWED =
      "(webhook NOTNULL AND NOT may_drop AND unsent = kept)";

  private static final String OLDEST_DROPPABLE =
      "SELECT id, (SELECT min(message) FROM delivery WHERE subscription = id)"
          + QUEUES
          + " WHERE kept > 0 AND NOT "
          + OLDEST_IS_OWED;

  /** Finding the oldest results reads every queue, so this share more is freed while at it. */
  private static final int SLACK_DIVISOR = 256;

  private record Oldest(String id, long message) {
    static Oldest read(ResultSet row) throws SQLException {
      return new Oldest(row.getString(1), row.getLong(2));
    }
  }

  private QueueRoom() {}

  /** For a queue that has just grown to this fill. Its newest result stays, however large. */
  static void makeIn(Sql sql, String id, Fill grown, Fill most) throws SQLException {
    for (Fill fill = grown; fill.results() > 1 && fill.exceeds(most); ) {
      Oldest oldest =
          oldestDroppable(sql, id).orElseThrow(() -> full("the queue of %s is full", id));
      fill = fill.withoutOne(drop(sql, oldest));
    }
  }

  /** For all queues together, sparing the results of this message and of later ones. */
  static void makeInAll(Sql sql, long firstNew, Fill most) throws SQLException {
    Fill fill = sql.first(Fill::read, "SELECT kept, bytes FROM total").orElseThrow();
    if (!fill.exceeds(most)) {
      return;
    }
    Fill goal =
        new Fill(
            most.results() - most.results() / SLACK_DIVISOR,
            most.bytes() - most.bytes() / SLACK_DIVISOR);
    var oldest = new PriorityQueue<Oldest>(Comparator.comparingLong(Oldest::message));
    oldest.addAll(sql.list(Oldest::read, OLDEST_DROPPABLE));
    while (fill.exceeds(goal) && !oldest.isEmpty() && oldest.element().message() < firstNew) {
      Oldest next = oldest.remove();
      fill = fill.withoutOne(drop(sql, next));
      oldestDroppable(sql, next.id()).ifPresent(oldest::add);
    }
    if (fill.exceeds(most)) {
      String measure = fill.bytes() > most.bytes() ? "bytes" : "kept";
      String largest =
          sql.first(
                  row -> row.getString(1),
                  "SELECT subscription FROM queue ORDER BY " + measure + " DESC LIMIT 1")
              .orElseThrow();
      throw full("the queues together are full, and the largest is that of %s", largest);
    }
  }

  private static Optional<Oldest> oldestDroppable(Sql sql, String id) throws SQLException {
    return sql.first(Oldest::read, OLDEST_DROPPABLE + " AND id = ?", id);
  }

  /** Gives the bytes freed. */
  private static long drop(Sql sql, Oldest oldest) throws SQLException {
    long bytes =
        sql.number(
            "DELETE FROM delivery WHERE subscription = ? AND message = ?"
                + " RETURNING octet_length(result)",
            oldest.id(),
            oldest.message());
    sql.update(
        """
        UPDATE queue SET kept = kept - 1, bytes = bytes - ?3, dropped_through = ?2,
          unsent = unsent - (?2 > sent_through),
          missed = missed
            + (?2 > sent_through AND (SELECT webhook IS NOT NULL FROM subscription WHERE id = ?1))
        WHERE subscription = ?1""",
        oldest.id(),
        oldest.message(),
        bytes);
    return bytes;
  }

  private static Refusal full(String fault, String id) {
    return new Refusal(
        429,
        Problem.of(Problem.Category.BUSY, fault.formatted("subscription `" + id + "`"))
            .withHelp(
                "nothing was queued; send the message again once the webhook has caught up, or"
                    + " give the subscription `\"when_full\": \"drop\"`"));
  }
}
