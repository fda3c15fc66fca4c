package dev.consort.formats;

import java.nio.CharBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream of records of text cells. Every fault is a {@link FormatException}. */
public interface RecordReader extends AutoCloseable {
  /** The names of the cells that {@link #next} gives, in order. */
  List<String> columns();

  /** The next record in a new array, with null for an empty cell; or null at the end. */
  @Nullable String @Nullable [] next();

  /**
   * As {@link #next}, for a caller that copies whole lines where it can. If {@link #plainLine} then
   * gives one, only the cells at these positions are sure to be filled in.
   */
  default @Nullable String @Nullable [] nextSparing(int[] needed) {
    return next();
  }

  /** After {@link #nextSparing}: the record as CSV would be written, if the file has it just so. */
  default @Nullable CharBuffer plainLine() {
    return null;
  }

  /** An error placed at one cell of the record last read, for a caller that rejects its value. */
  FormatException errorAt(int cell, String problem, @Nullable String help);

  /** The line on which the record last read starts. */
  long line();

  /**
   * Whether the file itself says that a cell of the record last read is not text: it holds a
   * number, a truth value or a nested value, in JSON's spelling.
   */
  default boolean isLiteral(int cell) {
    return false;
  }

  @Override
  void close();

  /** Whether the file is JSON, so that a cell which is not literal was a string there. */
  default boolean isJson() {
    return false;
  }
}
