package dev.consort.algebra.evaluation;

import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells a checked regular expression so that no engine needs to know any letter: each class
 * becomes its ranges in {@link UnicodeTables}, and {@code (?i)} becomes both cases of each letter.
 *
 * <pre>
 * (?i)é\d+   becomes   [Éé][0-9]+
 * </pre>
 */
public final class PortableRegex {
  /** What a pattern from a column must avoid. It is not respelt, and engines differ on these. */
  public static final String UNPORTABLE =
      "\\\\[^dtnrf!-/:-?[-`{-~ @]|.\\(\\?[^:]|^\\(\\?([^:i]|i[^)])|\\[:|^\\*";

  static final String ESCAPE_OR_BRACKETS =
      "\\\\.|\\[\\^?\\]?(?:\\[:[a-z]+:\\]|\\\\.|[^\\]\\\\])*+\\]";

  private static final String IGNORE_CASE = "(?i)";
  private static final Pattern SYMBOL =
      Pattern.compile("(?s)" + ESCAPE_OR_BRACKETS + "|[^\\x00-@\\[-`{-\\x7F]");
  private static final Pattern MEMBER =
      Pattern.compile("(?s)\\[:([a-z]+):\\]|\\\\([dsw])|(\\\\.|.)(?:-(\\\\.|.))?");
  private static final Map<String, String> SHORT_NAMES =
      Map.of("d", "digit", "s", "space", "w", "alnum");

  private PortableRegex() {}

  public static String of(String pattern) {
    boolean ignoresCase = pattern.startsWith(IGNORE_CASE);
    return SYMBOL
        .matcher(pattern.substring(ignoresCase ? IGNORE_CASE.length() : 0))
        .replaceAll(symbol -> Matcher.quoteReplacement(respelt(symbol.group(), ignoresCase)));
  }

  /** The code points that one symbol matches: a character, an escape, a bracket class or a dot. */
  public static IntPredicate matcher(String symbol, boolean ignoresCase) {
    if (symbol.equals(".")) {
      return letter -> true;
    }
    BitSet listed = listed(symbol, ignoresCase);
    boolean isNegated = isNegated(symbol);
    return letter -> listed.get(letter) != isNegated;
  }

  private static String respelt(String symbol, boolean ignoresCase) {
    if (!ignoresCase && !symbol.contains("\\") && !symbol.contains("[:")) {
      return symbol;
    }
    BitSet listed = listed(symbol, ignoresCase);
    if (listed.isEmpty() || (listed.cardinality() == 1 && !symbol.startsWith("["))) {
      return symbol;
    }
    var ranges = new StringBuilder(isNegated(symbol) ? "[^" : "[");
    for (int first = listed.nextSetBit(0); first >= 0; ) {
      int past = listed.nextClearBit(first);
      ranges.append(escaped(first)).append(past - first > 1 ? "-" + escaped(past - 1) : "");
      first = listed.nextSetBit(past);
    }
    return ranges.append(']').toString();
  }

  private static String escaped(int letter) {
    return ("\\[]^-".indexOf(letter) >= 0 ? "\\" : "") + Character.toString(letter);
  }

  private static boolean isNegated(String symbol) {
    return symbol.startsWith("[^") || Set.of("\\D", "\\S", "\\W").contains(symbol);
  }

  /** The code points that a symbol names, before any negation. */
  private static BitSet listed(String symbol, boolean ignoresCase) {
    String members = isNegated(symbol) ? symbol.toLowerCase(Locale.ROOT) : symbol;
    if (symbol.startsWith("[")) {
      members = symbol.substring(isNegated(symbol) ? 2 : 1, symbol.length() - 1);
    }
    var listed = new BitSet();
    for (Matcher member = MEMBER.matcher(members); member.find(); ) {
      if (member.group(3) != null) {
        int first = letter(member.group(3));
        int last = member.group(4) == null ? first : letter(member.group(4));
        listed.set(first, Math.max(first, last + 1));
      } else if (member.group(1) != null) {
        listed.or(UnicodeTables.members(member.group(1)));
      } else {
        listed.or(UnicodeTables.members(Objects.requireNonNull(SHORT_NAMES.get(member.group(2)))));
        listed.set('_', listed.get('_') || member.group(2).equals("w"));
      }
    }
    for (int letter : ignoresCase ? listed.stream().toArray() : new int[0]) {
      listed.set(Letters.lowerOf(letter));
      listed.set(Letters.upperOf(letter));
    }
    return listed;
  }

  private static int letter(String written) {
    int letter = written.codePointBefore(written.length());
    int control = written.startsWith("\\") ? "tnrf".indexOf(letter) : -1;
    return control < 0 ? letter : "\t\n\r\f".charAt(control);
  }
}
