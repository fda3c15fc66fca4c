package dev.consort.broker.index;

import java.util.function.Consumer;

/**
 * Finds which of many keys occur in a text, at a bounded cost for each of its characters. A window
 * slides over the text, and only where a filter knows its hash as the beginning of a key are the
 * longer substrings from there tried.
 */
final class Substrings {
  /** A longer string is looked for by its beginning. */
  private static final int LONGEST_KEY = 24;

  /** The widths of window in use, a bit for each of 1, 2, 4 and 8. */
  private int windows;

  /** A bit for the first two characters of each short key. Most texts have few of those pairs. */
  private final long[] shortStarts = new long[Long.SIZE];

  static String key(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_KEY));
  }

  /** Adds the beginning of a key to a filter that holds the hash of the whole key too. */
  void admit(String key, HashFilter filter) {
    int window = Integer.highestOneBit(Math.min(key.length(), Long.BYTES));
    long packed = 0;
    for (int i = 0; i < window; i++) {
      packed = pack(packed, key.charAt(i));
    }
    filter.add(hash(packed, window));
    windows |= window;
    if (window == 2 || window == 4) {
      shortStarts[key.charAt(0) % Long.SIZE] |= 1L << key.charAt(1);
    }
  }

  /** Hands over every key that occurs in the text, and a few other substrings. */
  void scan(String text, HashFilter filter, Consumer<String> found) {
    long packed = 0;
    for (int end = 1; end <= text.length(); end++) {
      packed = pack(packed, text.charAt(end - 1));
      int open =
          windows & (1 | Long.BYTES | mayStart(packed) << 1 | mayStart(packed >>> Short.SIZE) << 2);
      for (; open != 0; open &= open - 1) {
        int window = Integer.lowestOneBit(open);
        if (end >= window && filter.mayHold(hash(packed, window))) {
          tryLengths(text, end - window, window, filter, found);
        }
      }
    }
  }

  /** 1 if a short key may start with the last two characters that were packed, and otherwise 0. */
  private int mayStart(long packed) {
    return (int) (shortStarts[(int) (packed >>> Byte.SIZE) & (Long.SIZE - 1)] >>> packed) & 1;
  }

  private static void tryLengths(
      String text, int start, int window, HashFilter filter, Consumer<String> found) {
    int longest =
        Math.min(text.length() - start, window < Long.BYTES ? 2 * window - 1 : LONGEST_KEY);
    int hash = 0;
    for (int length = 1; length <= longest; length++) {
      // This is String.hashCode, a character at a time.
      hash = 31 * hash + text.charAt(start + length - 1);
      if (length >= window && filter.mayHold(hash)) {
        found.accept(text.substring(start, start + length));
      }
    }
  }

  private static long pack(long earlier, char next) {
    return (earlier << Byte.SIZE) | (next & 0xFF);
  }

  private static int hash(long packed, int window) {
    long inWindow = packed & (-1L >>> (Long.SIZE - window * Byte.SIZE));
    return (int) inWindow + 1_000_003 * (int) (inWindow >>> Integer.SIZE);
  }
}
