package dev.consort.broker.values;

import dev.consort.broker.message.Name;
import dev.consort.broker.message.Namespaces;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the smallest parts of XML, escaped as Saxon's serialiser escapes them. */
final class Markup {
  private Markup() {}

  static void name(Name name, StringBuilder out) {
    if (!name.prefix().isEmpty()) {
      out.append(name.prefix()).append(':');
    }
    out.append(name.local());
  }

  static void attribute(Name name, String value, StringBuilder out) {
    name(name, out.append(' '));
    escape(value, true, out.append("=\""));
    out.append('"');
  }

  /** Writes those of the wanted bindings that are not in scope, and returns the new scope. */
  static Namespaces declare(Map<String, String> wanted, Namespaces outer, StringBuilder out) {
    Namespaces scope = outer;
    for (Map.Entry<String, String> binding : wanted.entrySet()) {
      String prefix = binding.getKey();
      if (!outer.uriOf(prefix).equals(binding.getValue())) {
        out.append(prefix.isEmpty() ? " xmlns" : " xmlns:").append(prefix).append("=\"");
        escape(binding.getValue(), true, out);
        out.append('"');
        scope = scope.with(prefix, binding.getValue());
      }
    }
    return scope;
  }

  static void text(String text, StringBuilder out) {
    escape(text, false, out);
  }

  private static void escape(String text, boolean inAttribute, StringBuilder out) {
    int written = 0;
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      String escaped = character > '>' && character < 0x7f ? null : escape(character, inAttribute);
      if (escaped != null) {
        out.append(text, written, i).append(escaped);
        written = i + 1;
      }
    }
    out.append(written == 0 ? text : text.substring(written));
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
