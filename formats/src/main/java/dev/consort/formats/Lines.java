package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A window on a text that holds one record: a line, and any further lines that a parser asks for.
 * Offsets count from the start of the record. It never waits for more than the line asked for.
 */
final class Lines implements AutoCloseable {
  private static final int WINDOW = 1 << 16;

  private final DecodedText source;

  /** It starts small, since a server reads thousands of one-line texts a second. */
  private char[] text = new char[1 << 9];

  private int start;
  private int filled;
  private int length = -1;
  private long firstLine = 1;
  private int addedLines;
  private boolean repeat;
  private char firstEnding;

  Lines(DecodedText source) {
    this.source = source;
  }

  String file() {
    return source.file();
  }

  /** The number of the line on which the record starts. */
  long line() {
    return firstLine;
  }

  /** The array behind the window. Like {@link #start}, it changes when the window does. */
  char[] text() {
    return text;
  }

  int start() {
    return start;
  }

  int length() {
    return length;
  }

  char at(int offset) {
    return text[start + offset];
  }

  String slice(int from, int to) {
    return new String(text, start + from, to - from);
  }

  /** Moves to the next line, and says whether there is one. */
  boolean next() {
    if (repeat) {
      repeat = false;
      return true;
    }
    if (length >= 0) {
      int following = followingLine();
      if (firstLine == 1 && has(length)) {
        firstEnding = at(length);
      }
      start += following;
      firstLine += addedLines + 1;
      addedLines = 0;
    }
    length = endOfLine(0);
    return has(0);
  }

  /** Makes {@link #next} give the present line again. */
  void repeat() {
    shrink(0);
    repeat = true;
  }

  /** Adds the following line to the record, and says whether there is one. */
  boolean extend() {
    int following = followingLine();
    if (!has(following)) {
      return false;
    }
    length = endOfLine(following);
    addedLines++;
    return true;
  }

  /** Gives back the lines after the one that holds an offset. */
  void shrink(int offset) {
    length = endOfLine(offset);
    addedLines = breaksBefore(length);
  }

  /** Whether the file's lines end in CR or CRLF rather than LF. */
  boolean endsLinesWithReturn() {
    return firstEnding == '\r';
  }

  boolean startsWith(String prefix) {
    return length >= prefix.length()
        && at(0) == prefix.charAt(0)
        && slice(0, prefix.length()).equals(prefix);
  }

  boolean isBlank() {
    for (int i = 0; i < length; i++) {
      if (at(i) != ' ' && at(i) != '\t') {
        return false;
      }
    }
    return true;
  }

  FormatException error(int offset, String problem, @Nullable String help) {
    int lineStart = offset;
    while (lineStart > 0 && at(lineStart - 1) != '\n' && at(lineStart - 1) != '\r') {
      lineStart--;
    }
    int column = Character.codePointCount(text, start + lineStart, offset - lineStart) + 1;
    return new FormatException(problem, file(), firstLine + breaksBefore(offset), column, help);
  }

  private int breaksBefore(int offset) {
    int breaks = 0;
    for (int i = 0; i < offset; i++) {
      if (at(i) == '\r' || (at(i) == '\n' && (i == 0 || at(i - 1) != '\r'))) {
        breaks++;
      }
    }
    return breaks;
  }

  private int followingLine() {
    if (!has(length)) {
      return length;
    }
    return at(length) == '\r' && has(length + 1) && at(length + 1) == '\n'
        ? length + 2
        : length + 1;
  }

  private int endOfLine(int from) {
    int offset = from;
    while (has(offset)) {
      char[] window = text;
      for (int i = start + offset, end = filled; i < end; i++) {
        char character = window[i];
        if (character <= '\r') {
          if (character == '\n' || character == '\r') {
            return i - start;
          }
          if (character == 0) {
            throw error(i - start, source.notText(), Format.helpIfNotText(file()))
                .as(Kind.NOT_TEXT);
          }
        }
      }
      offset = filled - start;
    }
    return offset;
  }

  private boolean has(int offset) {
    return start + offset < filled || fill();
  }

  private boolean fill() {
    int held = filled - start;
    if (held > Records.MAX_RECORD_LENGTH) {
      throw error(
          0,
          "a record is longer than the limit of " + Records.MAX_RECORD_LENGTH + " characters",
          "look for a quote that is never closed");
    }
    if (text.length - filled < 2) {
      System.arraycopy(text, start, text, 0, held);
      start = 0;
      filled = held;
      if (text.length < WINDOW || held > text.length / 2) {
        int length = Math.max(WINDOW, text.length * 2);
        text = Arrays.copyOf(text, Math.min(length, Records.MAX_RECORD_LENGTH + 2));
      }
    }
    try {
      int count = source.characters().read(text, filled, text.length - filled);
      filled += Math.max(count, 0);
      return count > 0;
    } catch (IOException failure) {
      throw FormatException.unreadable(file(), firstLine + breaksBefore(held), failure);
    }
  }

  @Override
  public void close() {
    source.close();
  }
}
