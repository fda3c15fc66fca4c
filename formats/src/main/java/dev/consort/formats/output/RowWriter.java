package dev.consort.formats.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of the values of any {@link dev.consort.algebra.Type}, {@link UnknownCell}, {@link
 * JsonLiteral} and null. A failure to write is an {@link java.io.UncheckedIOException}.
 */
public interface RowWriter extends AutoCloseable {
  void write(List<? extends @Nullable Object> row);

  /** Passes on the rows written so far, where the format allows. */
  void flush();

  /** Finishes the output, and leaves the stream under it open. */
  @Override
  void close();
}
