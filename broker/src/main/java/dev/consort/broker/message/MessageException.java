package dev.consort.broker.message;

/** XML that is malformed, unreadable or past a limit, with the place where that showed. */
public final class MessageException extends Exception {
  private static final long serialVersionUID = 1;

  private final int line;
  private final int column;

  /** A line or column of 0 is unknown. */
  public MessageException(String reason, int line, int column) {
    super(reason);
    this.line = line;
    this.column = column;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  public int line() {
    return line;
  }

  public int column() {
    return column;
  }

  /** The error as {@code file:line:column: reason}. */
  public String in(String file) {
    return file + (line > 0 ? ":" + line : "") + (column > 0 ? ":" + column : "") + ": " + reason();
  }
}
