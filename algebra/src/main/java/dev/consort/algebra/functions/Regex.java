package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A constant regular expression, within the part of PostgreSQL's syntax that every engine can run.
 *
 * @param shape the pattern for Java, with each class and escape replaced by one letter
 */
record Regex(boolean ignoresCase, String body, Pattern shape) {
  private static final String IGNORE_CASE = "(?i)";
  private static final String CLASS =
      "\\[:(?:alpha|alnum|digit|upper|lower|space|punct|xdigit):\\]";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\.?|\\[\\^?\\]?(?:\\[:[a-z]+:\\]|\\\\.|[^\\]\\\\])*+\\]"
              + "|\\(\\?.?|\\{[0-9]+(?:,[0-9]*)?\\}\\+?|[*+?]\\+|.");
  private static final Pattern UNSUPPORTED_IN_CLASS =
      Pattern.compile("\\\\[^dswtnrf\\p{Punct} ]|\\[[:.=]");
  private static final int MOST_REPEATS = 255;

  static Regex of(String pattern, boolean ignoreCase) {
    boolean flagged = pattern.startsWith(IGNORE_CASE);
    String body = flagged ? pattern.substring(IGNORE_CASE.length()) : pattern;
    try {
      String shape =
          TOKEN.matcher(body).replaceAll(token -> Matcher.quoteReplacement(shape(token.group())));
      if (Pattern.compile("(^|[(|^$])[*+{]|[$^][?]|[*+?}][*{]").matcher(shape).find()) {
        throw new PatternSyntaxException("nothing to repeat", shape, -1);
      }
      return new Regex(ignoreCase || flagged, body, Pattern.compile(shape));
    } catch (PatternSyntaxException e) {
      throw MismatchException.type(
          "invalid regular expression \"%s\": %s"
              .formatted(pattern, e.getDescription().toLowerCase(Locale.ROOT)));
    }
  }

  int groups() {
    return shape.matcher("").groupCount();
  }

  /** Whether an empty match can touch the one before it. */
  boolean canMatchNothing() {
    RegexTree tree = tree();
    return tree.canBeEmpty(false) && tree.parts().anyMatch(RegexTree.Symbol.class::isInstance);
  }

  /** Refuses it unless all engines find the same match, and the same text in these groups. */
  void requireOneReading(Set<Integer> groups) {
    RegexTree tree = tree();
    new RegexAgreement(body, RegexAlphabet.of(tree, body, ignoresCase), groups).require(tree);
  }

  private RegexTree tree() {
    return RegexTree.parse(TOKEN.matcher(body).results().map(MatchResult::group).toList());
  }

  Expr literal() {
    return Expr.of(ignoresCase ? IGNORE_CASE + body : body);
  }

  private static String shape(String token) {
    if (token.length() == 1) {
      return token.equals("}") || token.equals("]") ? "x" : token;
    }
    boolean supported =
        switch (token.charAt(0)) {
          case '\\' -> token.matches("\\\\[dDsSwWtnrf\\p{Punct} ]");
          case '[' -> supportsClass(token);
          case '(' -> token.equals("(?:");
          case '{' ->
              token.endsWith("}")
                  && Pattern.compile("[0-9]+")
                      .matcher(token)
                      .results()
                      .allMatch(count -> Double.parseDouble(count.group()) <= MOST_REPEATS);
          default -> false;
        };
    if (!supported) {
      throw MismatchException.unsupported(
          "`" + token + "` is not supported in a regular expression");
    }
    return token.charAt(0) == '\\' || token.charAt(0) == '[' ? "x" : token;
  }

  private static boolean supportsClass(String token) {
    String members =
        token
            .substring(token.startsWith("[^") ? 2 : 1, token.length() - 1)
            .replace("\\\\", "\\/")
            .replaceAll(CLASS, "\\\\d");
    // Java checks the ranges, once what only it gives a meaning is escaped.
    Pattern.compile("[" + members.replaceAll("(?<!\\\\)[\\[&^]", "\\\\$0") + "]");
    return !UNSUPPORTED_IN_CLASS.matcher(members).find()
        && !Pattern.compile("\\\\[dsw]-.").matcher(members).find();
  }
}
