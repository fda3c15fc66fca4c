package dev.consort.broker.syntax;

/** Text that the shared engine cannot run: malformed, or XQuery beyond its language. */
public final class QueryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean unsupported;
  private final int line;
  private final int column;

  QueryException(String subject, boolean unsupported, int line, int column) {
    super(subject, null, false, false);
    this.unsupported = unsupported;
    this.line = line;
    this.column = column;
  }

  /** A construct that the shared engine lacks, found after parsing and so without a place. */
  public static QueryException unsupported(String construct) {
    return new QueryException(construct, true, 0, 0);
  }

  /** Whether {@link #subject} names a construct, as opposed to a mistake. */
  public boolean isUnsupported() {
    return unsupported;
  }

  public String subject() {
    return String.valueOf(getMessage());
  }

  /** What to tell someone whose query only the shared engine may run. */
  public String refusal() {
    return unsupported ? "the shared engine does not support " + subject() : subject();
  }

  /** The line, or 0 if it is unknown. */
  public int line() {
    return line;
  }

  public int column() {
    return column;
  }
}
