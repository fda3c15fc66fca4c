package dev.consort.algebra.functions;

import dev.consort.algebra.errors.Problem;

/** A call or cast that has no meaning. The message is for users; the caller adds the place. */
public final class MismatchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Problem.Category category;
  private final Problem.Code code;

  MismatchException(Problem.Category category, String message) {
    this(category, Problem.Code.GENERAL, message);
  }

  MismatchException(Problem.Category category, Problem.Code code, String message) {
    super(message);
    this.code = code;
    this.category = category;
  }

  static MismatchException type(String message) {
    return new MismatchException(Problem.Category.TYPE, message);
  }

  static MismatchException unsupported(String message) {
    return new MismatchException(Problem.Category.UNSUPPORTED, message);
  }

  public Problem problem() {
    return Problem.of(category, String.valueOf(getMessage())).coded(code);
  }
}
