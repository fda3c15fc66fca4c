package dev.consort.algebra.functions;

import dev.consort.algebra.evaluation.PortableRegex;
import dev.consort.algebra.functions.RegexTree.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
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
    Map<Symbol, Set<String>> matched = new HashMap<>(Map.of(ANY, Set.copyOf(candidates)));
    tree.parts()
        .filter(Symbol.class::isInstance)
        .map(Symbol.class::cast)
        .distinct()
        .forEach(
            symbol -> {
              IntPredicate matches = PortableRegex.matcher(symbol.written(), ignoresCase);
              matched.put(
                  symbol,
                  candidates.stream()
                      .filter(letter -> matches.test(letter.codePointAt(0)))
                      .collect(Collectors.toSet()));
            });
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
}
