package dev.consort.formats;

/** Makes users' text safe to show on a terminal. */
public final class Printable {
  private static final int EXCERPT_LENGTH = 60;

  private Printable() {}

  /** Whether a character would move the cursor, start an escape sequence or reorder a line. */
  public static boolean isControl(char character) {
    return Character.isISOControl(character)
        || (character >= 0x2028 && character <= 0x202e)
        || (character >= 0x2066 && character <= 0x2069);
  }

  /** Spells out control characters as Java would. */
  public static String escape(String text) {
    if (text.chars().noneMatch(character -> isControl((char) character))) {
      return text;
    }
    var escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (isControl(character)) {
        escaped.append(spell(character));
      } else {
        escaped.append(character);
      }
    }
    return escaped.toString();
  }

  /** The escape for one character, valid in both Java and JSON. */
  public static String spell(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + Integer.toHexString(0x10000 | character).substring(1);
    };
  }

  /** The start of a value, in quotes, for use in a message. */
  public static String excerpt(String text) {
    String start = text.length() > EXCERPT_LENGTH ? text.substring(0, EXCERPT_LENGTH) + "…" : text;
    return '"' + escape(start) + '"';
  }
}
