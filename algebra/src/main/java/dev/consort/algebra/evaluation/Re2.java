package dev.consort.algebra.evaluation;

import com.google.re2j.PatternSyntaxException;
import dev.consort.algebra.values.ValueFailure;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates checked PostgreSQL regular expressions for RE2, whose classes know only ASCII. */
public final class Re2 {
  /** What a pattern that is not constant must avoid, because engines differ on it. */
  public static final String UNPORTABLE =
      "\\\\[^dtnrf!-/:-?[-`{-~ @]|.\\(\\?[^:]|^\\(\\?([^:i]|i[^)])|\\[:|^\\*";

  private static final String SPACE =
      "\\t-\\r \\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200A}\\x{2028}\\x{2029}\\x{205F}\\x{3000}";
  private static final Map<String, String> MEMBERS =
      Map.of(
          "\\w", "\\pL\\p{Nd}_",
          "\\s", SPACE,
          "[:space:]", SPACE,
          "[:alpha:]", "\\pL",
          "[:alnum:]", "\\pL\\p{Nd}",
          "[:upper:]", "\\p{Lu}",
          "[:lower:]", "\\p{Ll}",
          "[:punct:]", "\\pP\\pS");
  private static final Pattern MEMBER = Pattern.compile("\\\\.|\\[:[a-z]+:\\]");
  private static final Pattern TOKEN =
      Pattern.compile("\\\\.|\\[\\^?\\]?(?:\\[:[a-z]+:\\]|\\\\.|[^\\]\\\\])*+\\]");

  private Re2() {}

  public static String pattern(String pattern) {
    return replace(TOKEN, pattern, Re2::token);
  }

  static com.google.re2j.Pattern compile(String pattern) {
    try {
      return com.google.re2j.Pattern.compile(pattern(pattern), com.google.re2j.Pattern.DOTALL);
    } catch (PatternSyntaxException invalid) {
      throw ValueFailure.INVALID_PATTERN.exception();
    }
  }

  public static String replacement(String replacement) {
    return replace(Pattern.compile("\\\\."), replacement, use -> use.equals("\\&") ? "\\0" : use);
  }

  private static String token(String token) {
    if (token.startsWith("[")) {
      return replace(MEMBER, token, member -> MEMBERS.getOrDefault(member, member));
    }
    String members = MEMBERS.get(token.toLowerCase(Locale.ROOT));
    return members == null
        ? token
        : (Character.isUpperCase(token.charAt(1)) ? "[^" : "[") + members + "]";
  }

  private static String replace(Pattern what, String text, UnaryOperator<String> with) {
    return what.matcher(text).replaceAll(use -> Matcher.quoteReplacement(with.apply(use.group())));
  }
}
