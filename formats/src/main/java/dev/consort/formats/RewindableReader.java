package dev.consort.formats;

import java.io.IOException;
import java.io.Reader;

/**
 * Lets the start of a text be looked at, and then read again. Unlike the JDK's readers that can, it
 * never waits for more while it has something to give.
 */
final class RewindableReader extends Reader {
  private final Reader source;
  private final StringBuilder start = new StringBuilder();
  private int position;
  private boolean isLooking = true;
  private boolean isHeld;

  RewindableReader(Reader source) {
    this.source = source;
  }

  /** Ends the look at what has arrived so far. */
  void hold() {
    isHeld = true;
  }

  void rewind() {
    position = 0;
    isLooking = false;
    isHeld = false;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (position == start.length()) {
      if (!isLooking) {
        return source.read(target, offset, length);
      }
      var block = new char[1 << 16];
      int count = isHeld || position > 2 * Records.MAX_RECORD_LENGTH ? -1 : source.read(block);
      if (count < 0) {
        return -1;
      }
      start.append(block, 0, count);
    }
    int count = Math.min(length, start.length() - position);
    start.getChars(position, position + count, target, offset);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
