package dev.consort.broker.message;

/** XML that is malformed, unreadable or past a limit, with the place where that showed. */
public final class MessageException extends Exception {
  private static final long serialVersionUID = 1;

  private final int line;
  private final int column;
  private final boolean isTooLarge;

  /** A line or column of 0 is unknown. */
  public MessageException(String reason, int line, int column) {
    this(reason, line, column, false);
  }

  private MessageException(String reason, int line, int column, boolean isTooLarge) {
    super(reason);
    this.isTooLarge = isTooLarge;
    this.line = line;
    this.column = column;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** Whether only the limit on a message's size refused it. */
  public boolean isTooLarge() {
    return isTooLarge;
  }

  MessageException forSize() {
    return new MessageException(reason(), line, column, true);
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
