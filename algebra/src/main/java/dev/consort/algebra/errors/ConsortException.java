package dev.consort.algebra.errors;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Bad input or a failed check. Whatever threw it has changed nothing. */
public final class ConsortException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Problem> problems;

  public ConsortException(List<Problem> problems) {
    this(problems, null);
  }

  public ConsortException(List<Problem> problems, @Nullable Throwable cause) {
    super(cause);
    this.problems =
        problems.stream().distinct().sorted(Comparator.comparing(Problem::place)).toList();
  }

  private ConsortException(Problem problem) {
    super(null, null, true, false);
    this.problems = List.of(problem);
  }

  /** One that is cheap to make, for a problem whose place in the code tells nothing. */
  public static ConsortException withoutTrace(Problem problem) {
    return new ConsortException(problem);
  }

  /** Every problem found, in order of place. */
  public List<Problem> problems() {
    return problems;
  }

  @Override
  public String getMessage() {
    return problems.stream().map(Problem::toString).collect(Collectors.joining("\n"));
  }
}
