package dev.consort.engine.postgres;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.RaisedFailures;
import dev.consort.engine.scalars.Failures;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says what the server's errors mean for a project. */
public final class PostgresProblems {
  static final String UNDEFINED_TABLE = "42P01";
  static final String UNDEFINED_SCHEMA = "3F000";
  static final String INSUFFICIENT_PRIVILEGE = "42501";

  private PostgresProblems() {}

  /** The failure to open a connection. */
  public static ConsortException connecting(SQLException error, PostgresUrl url) {
    Problem problem =
        Problem.of(Problem.Category.DATABASE, "cannot connect to " + url + ": " + reason(error));
    boolean aboutPassword = message(error).contains("password");
    return (aboutPassword
            ? problem.withHelp("give the password in PGPASSWORD or ~/.pgpass")
            : problem)
        .exception();
  }

  /** The failure of a statement. */
  public static ConsortException running(SQLException error, PostgresUrl url) {
    return new ConsortException(List.of(explain(error, url)), error);
  }

  static boolean isDisconnection(SQLException error) {
    return state(error).startsWith("08") || state(error).startsWith("57P");
  }

  static String state(@Nullable Throwable error) {
    return error instanceof SQLException failure ? String.valueOf(failure.getSQLState()) : "";
  }

  private static Problem explain(SQLException error, PostgresUrl url) {
    if (isDisconnection(error)) {
      return Problem.of(Problem.Category.DATABASE, "lost the connection to " + url)
          .withNote(message(error))
          .withHelp("no version is ever half written; `consort log` shows the last one");
    }
    Optional<String> aboutValues = Failures.explain(error);
    if (aboutValues.isPresent()) {
      return RaisedFailures.problem(aboutValues.get());
    }
    Problem problem =
        switch (state(error)) {
          case "2BP01" ->
              Problem.of(Problem.Category.DATABASE, message(error))
                  .withHelp("drop what depends on it, sync, and then create that again");
          case "55P03", "40P01" ->
              Problem.of(Problem.Category.BUSY, "gave up waiting for a lock: " + message(error))
                  .withHelp("try again when the other transaction has ended");
          case INSUFFICIENT_PRIVILEGE ->
              Problem.of(Problem.Category.DATABASE, message(error) + ", as " + url)
                  .withHelp(
                      "writing takes a role that owns the project's schema, or may create it");
          default -> Problem.of(Problem.Category.DATABASE, "PostgreSQL failed: " + message(error));
        };
    String detail = report(error).map(ServerErrorMessage::getDetail).orElse("");
    for (String line : detail.lines().toList()) {
      problem = problem.withNote(line);
    }
    return problem;
  }

  /**
   * Why a connection failed. The driver often says only that it did, and leaves the rest to a
   * cause.
   */
  static String reason(SQLException error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String detail = cause instanceof IOException ? String.valueOf(cause.getMessage()) : "";
    return message(error).contains(detail) ? message(error) : message(error) + " (" + detail + ")";
  }

  private static String message(SQLException error) {
    return report(error).map(ServerErrorMessage::getMessage).orElse("" + error.getMessage());
  }

  private static Optional<ServerErrorMessage> report(SQLException error) {
    return Optional.ofNullable(
        error instanceof PSQLException failure ? failure.getServerErrorMessage() : null);
  }
}
