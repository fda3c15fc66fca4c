package dev.consort.broker.values;

import dev.consort.broker.message.NodeName;
import org.jspecify.annotations.Nullable;

/** Writes the smallest parts of XML, escaped as Saxon's serialiser escapes them. */
final class Markup {
  private static final long ESCAPED_BELOW_64 =
      0xFFFFFFFFL | (1L << '<') | (1L << '>') | (1L << '&') | (1L << '"');

  private Markup() {}

  static void name(NodeName name, StringBuilder out) {
    if (!name.prefix().isEmpty()) {
      out.append(name.prefix()).append(':');
    }
    out.append(name.local());
  }

  static void attribute(NodeName name, String value, StringBuilder out) {
    name(name, out.append(' '));
    value(value, out);
  }

  static void value(String value, StringBuilder out) {
    escape(value, true, out.append("=\""));
    out.append('"');
  }

  static void text(String text, StringBuilder out) {
    escape(text, false, out);
  }

  private static void escape(String text, boolean inAttribute, StringBuilder out) {
    int written = 0;
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      String escaped = isPlain(character) ? null : escape(character, inAttribute);
      if (escaped != null) {
        out.append(text, written, i).append(escaped);
        written = i + 1;
      }
    }
    out.append(written == 0 ? text : text.substring(written));
  }

  private static boolean isPlain(char character) {
    return character < Long.SIZE ? (ESCAPED_BELOW_64 & (1L << character)) == 0 : character < 0x7f;
  }

  private static @Nullable String escape(char character, boolean inAttribute) {
    return switch (character) {
      case '<' -> "&lt;";
      case '>' -> "&gt;";
      case '&' -> "&amp;";
      case '\r' -> "&#xD;";
      case '"' -> inAttribute ? "&#34;" : null;
      case '\n' -> inAttribute ? "&#xA;" : null;
      case '\t' -> inAttribute ? "&#x9;" : null;
      default ->
          character < ' ' || (character >= 0x7f && character <= 0x9f) || character == 0x2028
              ? "&#x" + Integer.toHexString(character) + ";"
              : null;
    };
  }
}
