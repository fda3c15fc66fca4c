package dev.consort.formats;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/**
 * Lets the start of a text be looked at, and then read again. Unlike the JDK's readers that can, it
 * never waits for more while it has something to give.
 */
final class RewindableReader extends Reader {
  private static final int BLOCK = 1 << 16;

  private final Reader source;
  private final int block;
  private char[] start;
  private int filled;
  private int position;
  private boolean isLooking = true;
  private boolean isHeld;

  RewindableReader(Reader source) {
    this(source, BLOCK);
  }

  /** It looks ahead by so many characters at a time. */
  RewindableReader(Reader source, int block) {
    this.source = source;
    this.block = block;
    this.start = new char[block];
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
    if (position == filled) {
      if (!isLooking) {
        return source.read(target, offset, length);
      }
      if (isHeld || filled > Records.MAX_RECORD_LENGTH) {
        return -1;
      }
      if (filled + block > start.length) {
        start = Arrays.copyOf(start, 2 * start.length);
      }
      int count = source.read(start, filled, block);
      if (count < 0) {
        return -1;
      }
      filled += count;
    }
    int count = Math.min(length, filled - position);
    System.arraycopy(start, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
