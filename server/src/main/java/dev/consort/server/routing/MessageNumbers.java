package dev.consort.server.routing;

import dev.consort.algebra.errors.Problem;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Refusal;
import java.security.SecureRandom;
import java.sql.SQLException;

/** Numbers messages in the order of their commits, and knows which ids this store gave out. */
final class MessageNumbers {
  /** The mark of the message whose number is in the column {@code message}. */
  static final String MARK =
      "(SELECT mark FROM run WHERE first_message <= message ORDER BY first_message DESC LIMIT 1)";

  /** New at each start, since the file may have been replaced by an earlier copy of itself. */
  private final long mark = new SecureRandom().nextLong() | 1;

  long next(Sql sql) throws SQLException {
    long number = sql.number("UPDATE messages SET last = last + 1 RETURNING last");
    if (markOf(sql, number) != mark) {
      sql.update("INSERT INTO run VALUES (?, ?)", number, mark);
    }
    return number;
  }

  /** Refuses a position that is not in this store's own past. */
  static EventId require(Sql sql, EventId position) throws SQLException {
    long last = sql.number("SELECT last FROM messages");
    if (position.number() > last || position.mark() != markOf(sql, position.number())) {
      String message = "there is no message " + position + " to resume from; the latest is " + last;
      throw new Refusal(
          410,
          Problem.of(Problem.Category.INPUT, message)
              .withHelp("send an event's whole id; if the store is another, connect without one"));
    }
    return position;
  }

  private static long markOf(Sql sql, long message) throws SQLException {
    return sql.number("SELECT " + MARK + " FROM (SELECT ? AS message)", message);
  }
}
