package dev.consort.wire.errors;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An error for the client. */
public final class SqlFailure extends RuntimeException {
  public static final int NOWHERE = -1;

  /** Drivers know this message, and the routine that it comes from in PostgreSQL. */
  public static final String STALE_STATEMENT = "cached plan must not change result type";

  private static final long serialVersionUID = 1;

  private final SqlState state;
  private final String detail;
  private final String hint;
  private final int offset;

  SqlFailure(SqlState state, String message, String detail, String hint, int offset) {
    super(message, null, false, false);
    this.state = state;
    this.detail = detail;
    this.hint = hint;
    this.offset = offset;
  }

  /** The first problem, with its notes and the others as detail. */
  public static SqlFailure of(ConsortException failure) {
    if (Cancellation.isAbandonment(failure)) {
      return SqlState.CANCELLED.saying("canceling statement due to user request");
    }
    Problem first = failure.problems().get(0);
    if (first.code() == Problem.Code.TIME_LIMIT) {
      return SqlState.CANCELLED.saying("canceling statement due to statement timeout");
    }
    String detail =
        Stream.concat(
                first.notes().stream().map(Problem.Note::message),
                failure.problems().stream().skip(1).map(Problem::message))
            .collect(Collectors.joining("\n"));
    return new SqlFailure(SqlState.of(first), first.message(), detail, first.help(), NOWHERE);
  }

  public SqlState state() {
    return state;
  }

  public String detail() {
    return detail;
  }

  public String hint() {
    return hint;
  }

  /** Where it is in the text that the client sent, in Java's characters, or {@link #NOWHERE}. */
  public int offset() {
    return offset;
  }

  public SqlFailure at(int other) {
    return new SqlFailure(state, String.valueOf(getMessage()), detail, hint, other);
  }

  public SqlFailure withHint(String other) {
    return new SqlFailure(state, String.valueOf(getMessage()), detail, other, offset);
  }

  public SqlFailure withDetail(String other) {
    return new SqlFailure(state, String.valueOf(getMessage()), other, hint, offset);
  }
}
