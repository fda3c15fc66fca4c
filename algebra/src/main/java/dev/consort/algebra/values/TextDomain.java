package dev.consort.algebra.values;

import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Texts, as {@code String}. They compare by code point. */
public enum TextDomain implements Domain {
  INSTANCE;

  @Override
  public String parse(String text) {
    return text;
  }

  @Override
  public Class<?> javaClass() {
    return String.class;
  }

  @Override
  public Object zero() {
    return "";
  }

  /** Half of a surrogate pair is no character. */
  @Override
  public @Nullable Object admit(Object value) {
    if (!(value instanceof String text)) {
      return null;
    }
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        return null;
      }
    }
    return text;
  }

  @Override
  public String literal(Object value) {
    return ((String) value)
        .chars()
        .mapToObj(TextDomain::escaped)
        .collect(Collectors.joining("", "\"", "\""));
  }

  private static String escaped(int character) {
    return switch (character) {
      case '"', '\\' -> "\\" + (char) character;
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default ->
          Character.isISOControl(character)
              ? String.format(Locale.ROOT, "\\u%04x", character)
              : String.valueOf((char) character);
    };
  }

  @Override
  public int compare(Object left, Object right) {
    var first = (String) left;
    var second = (String) right;
    int shared = Math.min(first.length(), second.length());
    for (int at = 0; at < shared; at++) {
      if (first.charAt(at) != second.charAt(at)) {
        return rank(first.charAt(at)) - rank(second.charAt(at));
      }
    }
    return first.length() - second.length();
  }

  /** Half of a pair stands for a code point above every single {@code char}. */
  private static int rank(char unit) {
    return Character.isSurrogate(unit) ? unit + Character.MIN_SUPPLEMENTARY_CODE_POINT : unit;
  }
}
