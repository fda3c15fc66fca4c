package dev.consort.wire.statements;

/**
 * How {@code COPY} writes rows.
 *
 * @param nullText what stands for null, unquoted
 * @param escape what stands before a quote within quotes, in CSV
 */
public record CopyOptions(
    Layout layout, char delimiter, String nullText, boolean hasHeader, char quote, char escape) {
  /** The formats of {@code COPY}. */
  public enum Layout {
    TEXT,
    CSV,
    BINARY
  }
}
