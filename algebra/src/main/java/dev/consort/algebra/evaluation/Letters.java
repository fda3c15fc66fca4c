package dev.consort.algebra.evaluation;

import java.util.function.IntUnaryOperator;

/** The case of letters. Each code point maps to one code point, whatever stands around it. */
public final class Letters {
  /** Below this, every Unicode agrees, and the tables need not be read. */
  private static final int PAST_ASCII = 128;

  private Letters() {}

  public static String lower(String text) {
    return mapped(text, Letters::lowerOf);
  }

  static String upper(String text) {
    return mapped(text, Letters::upperOf);
  }

  static String capitalised(String text) {
    var result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int letter = text.codePointAt(at);
      result.appendCodePoint(inWord ? lowerOf(letter) : upperOf(letter));
      inWord =
          letter < PAST_ASCII
              ? Character.isLetterOrDigit(letter)
              : UnicodeTables.isAlphanumeric(letter);
    }
    return result.toString();
  }

  static int lowerOf(int letter) {
    return letter < PAST_ASCII
        ? Character.toLowerCase(letter)
        : UnicodeTables.TO_LOWER.apply(letter);
  }

  static int upperOf(int letter) {
    return letter < PAST_ASCII
        ? Character.toUpperCase(letter)
        : UnicodeTables.TO_UPPER.apply(letter);
  }

  private static String mapped(String text, IntUnaryOperator map) {
    var result = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); ) {
      int letter = text.codePointAt(at);
      result.appendCodePoint(map.applyAsInt(letter));
      at += Character.charCount(letter);
    }
    return result.toString();
  }
}
