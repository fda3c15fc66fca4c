package dev.consort.algebra.evaluation;

import java.util.function.IntUnaryOperator;

/** The case of letters. Each code point maps to one code point, whatever stands around it. */
public final class Letters {
  private Letters() {}

  public static String lower(String text) {
    return mapped(text, Character::toLowerCase);
  }

  static String upper(String text) {
    return mapped(text, Character::toUpperCase);
  }

  static String capitalised(String text) {
    var result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int letter = text.codePointAt(at);
      result.appendCodePoint(
          inWord ? Character.toLowerCase(letter) : Character.toUpperCase(letter));
      inWord = Character.isLetterOrDigit(letter);
    }
    return result.toString();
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
