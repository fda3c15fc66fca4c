package dev.consort.engine;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A time after which the database stops one thread's statements. It belongs to the thread because
 * one piece of work, such as a query that tries the pool first, may open several transactions.
 */
public final class Deadline {
  private static final ThreadLocal<Instant> END = new ThreadLocal<>();

  private Deadline() {}

  /** Does some reading, or throws once a statement of it runs past the limit. */
  public static void within(Duration limit, Runnable reading) {
    Instant end = Instant.now().plus(limit);
    END.set(end);
    try {
      reading.run();
    } catch (ConsortException failure) {
      if (Instant.now().isBefore(end)) {
        throw failure;
      }
      String message = "stopped after the time limit of " + limit.toSeconds() + " s";
      throw new ConsortException(List.of(Problem.of(Problem.Category.LIMIT, message)), failure);
    } finally {
      END.remove();
    }
  }

  /** Gives a statement the time that is left, and always a second, so that a rollback can run. */
  public static void impose(Statement statement) throws SQLException {
    Instant end = END.get();
    if (end != null) {
      long left = Duration.between(Instant.now(), end).toSeconds();
      statement.setQueryTimeout((int) Math.max(0, left) + 1);
    }
  }
}
