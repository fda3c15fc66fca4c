package dev.consort.engine.tables;

/** The stream cannot vouch for a table's change, so the table is to be compared in full. */
public final class StreamDoubt extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason completes "compared in full, since …". */
  public StreamDoubt(String reason) {
    super(reason, null, false, false);
  }
}
