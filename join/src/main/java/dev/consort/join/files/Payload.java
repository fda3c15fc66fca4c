package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.CharBuffer;
import java.util.Arrays;

/** Texts packed into bytes: each in UTF-8, and ended by a byte that UTF-8 never uses. */
final class Payload {
  static final byte END = (byte) 0xff;

  private final byte end;
  private byte[] bytes = new byte[256];
  private int length;

  /** Texts that will never be unpacked may end with another byte than {@link #END}. */
  Payload(byte end) {
    this.end = end;
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  void clear() {
    length = 0;
  }

  void add(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    if (length + encoded.length >= bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * length, length + encoded.length + 1));
    }
    System.arraycopy(encoded, 0, bytes, length, encoded.length);
    length += encoded.length;
    bytes[length++] = end;
  }

  /** Adds a text that is backed by an array, without making a string of it if it is ASCII. */
  void add(CharBuffer text) {
    int count = text.remaining();
    if (length + count >= bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * length, length + count + 1));
    }
    char[] characters = text.array();
    byte[] target = bytes;
    int bits = 0;
    for (int from = text.position(), to = length, stop = from + count; from < stop; from++, to++) {
      bits |= characters[from];
      target[to] = (byte) characters[from];
    }
    if (bits > Byte.MAX_VALUE) {
      add(text.toString());
    } else {
      length += count;
      bytes[length++] = end;
    }
  }

  /** The offset of the byte that ends the text starting at another. */
  static int endOfText(byte[] packed, int start) {
    int end = start;
    while (packed[end] != END) {
      end++;
    }
    return end;
  }
}
