package dev.consort.algebra.functions;

import dev.consort.algebra.functions.RegexTree.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One character of each kind that a pattern tells apart.
 *
 * @param matched the letters that each symbol matches
 */
record RegexAlphabet(List<String> letters, Map<Symbol, Set<String>> matched) {
  /** Matches any character. */
  static final Symbol ANY = new Symbol(".");

  /** Some of each named class, those that read best first. */
  private static final String SAMPLES = "az09AZ _-.\t\n\r\féÉ中٣€\u2003";

  private static final Pattern MEMBER = Pattern.compile("(?s)\\\\.|\\[:[a-z]+:\\]|[\\[&^]");

  static RegexAlphabet of(RegexTree tree, String written, boolean ignoresCase) {
    // A range begins and ends at a character that is written.
    List<String> candidates =
        IntStream.concat(
                (SAMPLES + written).codePoints(),
                written.codePoints().flatMap(RegexAlphabet::neighbours))
            .filter(Character::isValidCodePoint)
            .distinct()
            .mapToObj(Character::toString)
            .toList();
    int flags =
        Pattern.DOTALL
            | Pattern.UNICODE_CHARACTER_CLASS
            | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0);
    Map<Symbol, Set<String>> matched = new HashMap<>(Map.of(ANY, Set.copyOf(candidates)));
    tree.parts()
        .filter(Symbol.class::isInstance)
        .map(Symbol.class::cast)
        .distinct()
        .forEach(
            symbol ->
                matched.put(
                    symbol,
                    candidates.stream()
                        .filter(
                            Pattern.compile(forJava(symbol.written()), flags).asMatchPredicate())
                        .collect(Collectors.toSet())));
    Set<List<Boolean>> kinds = new HashSet<>();
    return new RegexAlphabet(
        candidates.stream()
            .filter(
                letter ->
                    kinds.add(matched.values().stream().map(set -> set.contains(letter)).toList()))
            .toList(),
        matched);
  }

  boolean matches(Symbol symbol, String letter) {
    return matched.getOrDefault(symbol, Set.of()).contains(letter);
  }

  private static IntStream neighbours(int point) {
    return IntStream.of(
        point + 1, point - 1, Character.toLowerCase(point), Character.toUpperCase(point));
  }

  private static String forJava(String symbol) {
    if (!symbol.startsWith("[")) {
      return symbol;
    }
    int start = symbol.startsWith("[^") ? 2 : 1;
    return symbol.substring(0, start)
        + MEMBER
            .matcher(symbol.substring(start))
            .replaceAll(member -> Matcher.quoteReplacement(memberForJava(member.group())));
  }

  private static String memberForJava(String member) {
    if (member.equals("[:punct:]")) {
      return "\\pP\\pS";
    } else if (member.startsWith("[:")) {
      return "\\p{" + member.substring(2, member.length() - 2) + "}";
    }
    return member.length() == 1 ? "\\" + member : member;
  }
}
