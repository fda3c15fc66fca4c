package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads quoted texts. Other backslashes stay as they are, for regular expressions to read. */
final class Texts {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\nrt]|u\\p{XDigit}{4})");

  private Texts() {}

  static String unquote(String quoted, Place place) {
    String text = quoted.substring(1, quoted.length() - 1);
    if (text.indexOf('\\') < 0 && text.indexOf('\0') < 0) {
      return text;
    }
    text = ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
    if (text.codePoints().anyMatch(Texts::cannotBeStored)) {
      throw Problem.of(
              Problem.Category.SYNTAX,
              "a text cannot hold the character U+0000 or half of a surrogate pair")
          .at(place)
          .exception();
    }
    return text;
  }

  private static String meaning(MatchResult escape) {
    String code = escape.group(1);
    return switch (code.charAt(0)) {
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'u' -> String.valueOf((char) Integer.parseInt(code.substring(1), 16));
      default -> code;
    };
  }

  private static boolean cannotBeStored(int codePoint) {
    return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
  }
}
