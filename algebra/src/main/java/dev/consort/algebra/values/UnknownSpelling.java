package dev.consort.algebra.values;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Unknowns as people read them: like a call of the rule that made them, on the values that they
 * were made for. The two spellings can be turned into each other.
 *
 * <pre>
 * exact      unknown("guess.1(\"Pan\",?9:seed.2(7))")
 * readable   ?guess("Pan", ?seed.2(7))
 * </pre>
 */
public final class UnknownSpelling {
  private static final String QUOTED = "\"(?:\\\\.|[^\"\\\\])*+\"";
  private static final Pattern EXACT = Pattern.compile("unknown\\((" + QUOTED + ")\\)|" + QUOTED);
  private static final Pattern IN_NAME = Pattern.compile(QUOTED + "|\\?\\d++:|\\.1\\(|,");
  private static final Pattern IN_READABLE =
      Pattern.compile(QUOTED + "|\\?([\\p{L}_][\\p{L}\\p{M}\\p{Nd}_.]*+)\\(|\\)|, *+");
  private static final Pattern PLACED = Pattern.compile(".*\\.\\d++");
  private static final int DEEPEST = 100;

  private UnknownSpelling() {}

  /** The unknown of this name. One that no rule would name so keeps its exact spelling. */
  public static String of(String name) {
    String readable =
        "?"
            + IN_NAME
                .matcher(name)
                .replaceAll(part -> Matcher.quoteReplacement(shown(part.group())));
    boolean isFaithful =
        name.chars().noneMatch(Character::isISOControl) && exact(readable).equals(written(name));
    return isFaithful ? readable : written(name);
  }

  /** A text in which facts are spelt exactly, with their unknowns made readable. */
  public static String readable(String text) {
    if (!text.contains("unknown(")) {
      return text;
    }
    return EXACT
        .matcher(text)
        .replaceAll(
            found -> {
              String quoted = found.group(1);
              String name =
                  quoted == null
                      ? ""
                      : quoted.substring(1, quoted.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
              return Matcher.quoteReplacement(
                  written(name).equals(found.group()) ? of(name) : found.group());
            });
  }

  /** The reverse. A text whose unknowns are not well formed stays as it is. */
  public static String exact(String text) {
    if (text.indexOf('?') < 0) {
      return text;
    }
    Deque<StringBuilder> open = new ArrayDeque<>(List.of(new StringBuilder()));
    int copied = 0;
    for (Matcher token = IN_READABLE.matcher(text); token.find() && open.size() <= DEEPEST; ) {
      open.element().append(text, copied, token.start());
      copied = token.end();
      String label = token.group(1);
      if (label != null) {
        open.push(new StringBuilder(label).append(PLACED.matcher(label).matches() ? "(" : ".1("));
      } else if (open.size() > 1 && token.group().equals(")")) {
        String name = open.pop() + ")";
        open.element()
            .append(
                open.size() == 1
                    ? written(name)
                    : "?" + name.codePointCount(0, name.length()) + ":" + name);
      } else {
        open.element()
            .append(open.size() > 1 && token.group().startsWith(",") ? "," : token.group());
      }
    }
    return open.size() == 1 ? open.element() + text.substring(copied) : text;
  }

  private static String shown(String part) {
    return switch (part.charAt(0)) {
      case '?' -> "?";
      case '.' -> "(";
      case ',' -> ", ";
      default -> part;
    };
  }

  private static String written(String name) {
    return "unknown(" + TextDomain.INSTANCE.literal(name) + ")";
  }
}
