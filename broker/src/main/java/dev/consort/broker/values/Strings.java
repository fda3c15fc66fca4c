package dev.consort.broker.values;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** String functions that count in code points or know XML's whitespace. */
final class Strings {
  private static final Pattern SPACES = Pattern.compile("[ \t\r\n]+");

  private Strings() {}

  static String normalizeSpace(String text) {
    return SPACES.matcher(text.trim()).replaceAll(" ");
  }

  /** The characters at positions from {@code start} up to {@code end}, counting from 1. */
  static String substring(String text, double start, double end) {
    double first = Math.max(start, 1);
    double stop = Math.min(end, text.codePointCount(0, text.length()) + 1);
    if (first < stop) {
      int from = text.offsetByCodePoints(0, (int) first - 1);
      return text.substring(from, text.offsetByCodePoints(from, (int) (stop - first)));
    }
    return "";
  }

  static String before(String text, String mark) {
    return text.substring(0, Math.max(0, text.indexOf(mark)));
  }

  static String after(String text, String mark) {
    int found = text.indexOf(mark);
    return found < 0 ? "" : text.substring(found + mark.length());
  }

  static String translate(String text, String from, String to) {
    int[] originals = from.codePoints().toArray();
    int[] replacements = to.codePoints().toArray();
    Map<Integer, Integer> mapping = new HashMap<>();
    for (int i = 0; i < originals.length; i++) {
      mapping.putIfAbsent(originals[i], i < replacements.length ? replacements[i] : -1);
    }
    StringBuilder result = new StringBuilder();
    text.codePoints()
        .map(character -> mapping.getOrDefault(character, character))
        .filter(character -> character >= 0)
        .forEach(result::appendCodePoint);
    return result.toString();
  }
}
