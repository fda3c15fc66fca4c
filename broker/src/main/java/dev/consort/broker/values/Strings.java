package dev.consort.broker.values;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** String functions that count in code points or know XML's whitespace. */
final class Strings {
  private static final Pattern SPACES = Pattern.compile("[ \t\r\n]+");

  /** Java's search may compare the whole mark at every place, which is harmless up to here. */
  private static final int LONGEST_SHORT_MARK = 32;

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

  /** As {@link String#indexOf}, but in linear time, by Knuth, Morris and Pratt's method. */
  static int indexOf(String text, String mark) {
    if (mark.length() <= LONGEST_SHORT_MARK || mark.length() > text.length()) {
      return text.indexOf(mark);
    }
    // For each start of the mark, the length of the longest shorter start that also ends it.
    int[] borders = new int[mark.length() + 1];
    for (int i = 1; i < mark.length(); i++) {
      borders[i + 1] = extend(mark, borders, borders[i], mark.charAt(i));
    }
    for (int i = 0, matched = 0; i < text.length(); i++) {
      matched = extend(mark, borders, matched, text.charAt(i));
      if (matched == mark.length()) {
        return i + 1 - matched;
      }
    }
    return -1;
  }

  private static int extend(String mark, int[] borders, int matched, char next) {
    int length = matched;
    while (length > 0 && mark.charAt(length) != next) {
      length = borders[length];
    }
    return mark.charAt(length) == next ? length + 1 : 0;
  }

  static String before(String text, String mark) {
    return text.substring(0, Math.max(0, indexOf(text, mark)));
  }

  static String after(String text, String mark) {
    int found = indexOf(text, mark);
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
