package dev.consort.broker;

/** A subscription that was refused: its query is invalid, too long, or not allowed here. */
public final class SubscriptionException extends Exception {
  private static final long serialVersionUID = 1;

  private final int line;
  private final int column;

  SubscriptionException(String reason, int line, int column) {
    super(reason);
    this.line = line;
    this.column = column;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** The line within the query, or 0 if it is unknown. */
  public int line() {
    return line;
  }

  /** The column within that line, or 0 if it is unknown. */
  public int column() {
    return column;
  }
}
