package dev.consort.formats;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes users' text safe to show on a terminal. */
public final class Printable {
  private static final int EXCERPT_LENGTH = 60;
  private static final int LONGEST_NAME = 400;
  private static final Pattern BETWEEN_BREAKS = Pattern.compile("[^\n\t]+");

  private Printable() {}

  /** Whether a character would move the cursor, start an escape sequence or reorder a line. */
  public static boolean isControl(char character) {
    return Character.isISOControl(character)
        || (character >= 0x2028 && character <= 0x202e)
        || (character >= 0x2066 && character <= 0x2069);
  }

  /** Spells out control characters as Java would. */
  public static String escape(String text) {
    int plain = 0;
    while (plain < text.length() && !isControl(text.charAt(plain))) {
      plain++;
    }
    if (plain == text.length()) {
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

  /** As {@link #escape}, but keeps the line feeds and tabs that lay a text out. */
  public static String escapeLines(String text) {
    return BETWEEN_BREAKS
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(escape(run.group())));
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

  /**
   * A name in quotes. Names often differ only at their ends, so a very long one loses its middle.
   */
  public static String name(String name) {
    int half = LONGEST_NAME / 2;
    String shown =
        name.length() > LONGEST_NAME
            ? name.substring(0, half) + "…" + name.substring(name.length() - half)
            : name;
    return '"' + escape(shown) + '"';
  }

  /** How many columns of a terminal a text takes. */
  public static int width(String text) {
    return text.codePoints().map(Printable::width).sum();
  }

  /** Terminals give accents no column of their own, and East Asian scripts and emoji two. */
  private static int width(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean wide =
        (codePoint >= 0x2e80 && codePoint <= 0xa4cf)
            || (codePoint >= 0xac00 && codePoint <= 0xd7a3)
            || (codePoint >= 0xff01 && codePoint <= 0xff60)
            || (codePoint >= 0x1f300 && codePoint <= 0x3ffff);
    return wide ? 2 : 1;
  }
}
