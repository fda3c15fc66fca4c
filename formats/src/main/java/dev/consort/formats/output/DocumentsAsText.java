package dev.consort.formats.output;

import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.JsonDocument;

/**
 * While one is open, its thread writes arrays and JSON values into JSON as texts. A reader can then
 * show each as it was written, and send it back in a fact or a filter. Open none around a commit,
 * whose listeners write for other readers.
 */
public final class DocumentsAsText implements AutoCloseable {
  private static final ThreadLocal<Boolean> IS_OPEN = ThreadLocal.withInitial(() -> false);

  private final boolean wasOpen = IS_OPEN.get();

  /** One that is not wanted has documents written as themselves. */
  public DocumentsAsText(boolean isWanted) {
    IS_OPEN.set(isWanted);
  }

  static boolean appliesTo(Object value) {
    return (value instanceof JsonDocument || value instanceof ArrayValue) && IS_OPEN.get();
  }

  @Override
  public void close() {
    IS_OPEN.set(wasOpen);
  }
}
