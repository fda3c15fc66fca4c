package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The texts that convert to a type, as a regular expression that every engine reads alike. */
record WrittenForm(Pattern pattern) {
  static final String NUMBER = "[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)(e[+-]?[0-9]{1,3})?";

  static WrittenForm of(String syntax) {
    return new WrittenForm(Pattern.compile(syntax));
  }

  /** The text without blanks around it, in lower case. */
  static String trimmed(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isBlank(text.charAt(start))) {
      start++;
    }
    while (start < end && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end).toLowerCase(Locale.ROOT);
  }

  static ConsortException invalid(String text, Type type) {
    return ValueFailure.saying("\"" + text + "\" is not a valid " + type);
  }

  /** The match of the whole text, once trimmed. */
  Matcher read(String text, Type type) {
    Matcher parts = pattern.matcher(trimmed(text));
    if (!parts.matches()) {
      throw invalid(text, type);
    }
    return parts;
  }

  String syntax() {
    return pattern.pattern();
  }

  private static boolean isBlank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  }
}
