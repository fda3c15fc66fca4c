package dev.consort.broker.regex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of XPath's regular expressions and writes RE2's. On the way it finds texts of which a
 * match must hold one, its <em>clues</em>, so that {@code \d+ (km/h|knots)} can be filed under
 * those two.
 */
public final class RegexTranslation {
  /** The most characters in the translations of one query. A {@code \w} takes about 13,000. */
  public static final int LONGEST = 1 << 20;

  private static final int MOST_STATES = 2000;
  private static final int MOST_REPEATS = 1000;
  private static final int DEEPEST = 50;
  private static final int SHORTEST_CLUE = 2;
  private static final int MOST_CLUES = 2;
  private static final String ESCAPED = "\\|.?*+(){}-[]^$";

  /**
   * A part of the expression.
   *
   * @param clues any match holds one text of each list; the most telling list comes first
   * @param states its size, with repeats written out
   */
  private record Piece(List<List<String>> clues, long states) {}

  final StringBuilder out = new StringBuilder();

  /** For each group of the source, its number in the translation, which has more. */
  final List<Integer> groups = new ArrayList<>(List.of(0));

  private final String source;
  private final String flags;
  private final Piece whole;
  private int position;
  private int captures;
  private int classDepth;

  /** The character that the last atom or escape stood for, or -1 if it was anything else. */
  private int literal;

  public RegexTranslation(String source, String flags) {
    this.source = source;
    this.flags = flags;
    if (!flags.chars().allMatch(flag -> "smixq".indexOf(flag) >= 0)) {
      throw new RegexException("the flags of a regular expression are s, m, i, x and q", false);
    }
    whole = alternatives(0);
    require(peek() < 0, "a ) closes nothing");
  }

  /** Any match holds one text of each list. They are folded if case is ignored. */
  public List<List<String>> clues() {
    return whole.clues();
  }

  public int length() {
    return out.length();
  }

  /** Each branch is a group, or RE2/J may take {@code A} and {@code [Aa]} for one beginning. */
  private Piece alternatives(int depth) {
    limit(depth <= DEEPEST);
    List<Piece> branches = new ArrayList<>();
    do {
      out.append(branches.isEmpty() ? "(" : "|(");
      captures++;
      branches.add(sequence(depth));
      out.append(')');
    } while (!has('q') && accept('|'));
    long states = branches.stream().mapToLong(branch -> branch.states() + 3).sum();
    limit(states <= MOST_STATES);
    if (branches.size() == 1) {
      return new Piece(branches.get(0).clues(), states);
    }
    return new Piece(
        branches.stream().anyMatch(branch -> branch.clues().isEmpty())
            ? List.of()
            : List.of(branches.stream().flatMap(branch -> branch.clues().get(0).stream()).toList()),
        states);
  }

  private Piece sequence(int depth) {
    List<List<String>> clues = new ArrayList<>();
    StringBuilder run = new StringBuilder();
    long states = 0;
    while (peek() >= 0 && (has('q') || (peek() != '|' && peek() != ')'))) {
      Piece atom = atom(depth);
      int[] repeats = has('q') ? null : quantifier();
      if (literal >= 0 && repeats == null) {
        run.appendCodePoint(literal);
      } else {
        endRun(run, clues);
        clues.addAll(repeats == null || repeats[0] > 0 ? atom.clues() : List.of());
      }
      states += repeats == null ? atom.states() : (atom.states() + 1) * Math.max(1, repeats[1]);
      limit(states <= MOST_STATES && out.length() <= LONGEST);
    }
    endRun(run, clues);
    clues.sort(
        Comparator.comparingInt(texts -> -texts.stream().mapToInt(String::length).min().orElse(0)));
    return new Piece(clues.subList(0, Math.min(clues.size(), MOST_CLUES)), states);
  }

  private void endRun(StringBuilder run, List<List<String>> clues) {
    if (run.length() >= SHORTEST_CLUE) {
      clues.add(List.of(has('i') ? CodePoints.fold(run.toString()) : run.toString()));
    }
    run.setLength(0);
  }

  private Piece atom(int depth) {
    int first = next();
    literal = -1;
    switch (has('q') ? 0 : first) {
      case '(' -> {
        return group(depth);
      }
      case '^', '$' -> out.append(has('m') ? "(?m:" : "(?:").appendCodePoint(first).append(')');
      case '.' -> out.append(has('s') ? "(?s:.)" : "[^\\n\\r]");
      case '[' -> CodePoints.spell(characterClass(), out);
      case '\\' -> CodePoints.spell(escape(), out);
      case '?', '*', '+', '{', '}', ']' ->
          require(false, "a plain " + (char) first + " needs a \\");
      default -> CodePoints.spell(single(first), out);
    }
    return new Piece(List.of(), 1);
  }

  private Piece group(int depth) {
    if (accept('?')) {
      require(accept(':'), "only (?: may begin with (?");
      out.append("(?:");
    } else {
      out.append('(');
      groups.add(++captures);
    }
    Piece inside = alternatives(depth + 1);
    require(accept(')'), "a ( is not closed");
    out.append(')');
    literal = -1;
    return new Piece(inside.clues(), inside.states() + 2);
  }

  /** The fewest repeats and the most that are written out, or null if none comes next. */
  private int @Nullable [] quantifier() {
    int[] repeats;
    if (accept('{')) {
      int fewest = count();
      boolean isOpen = accept(',');
      int most = isOpen && peek() != '}' ? count() : -1;
      require(accept('}') && (most < 0 || most >= fewest), "a count is written {2}, {2,} or {2,5}");
      out.append('{')
          .append(fewest)
          .append(isOpen ? "," : "")
          .append(most < 0 ? "" : most)
          .append('}');
      repeats = new int[] {fewest, Math.max(fewest, most)};
    } else if (peek() == '?' || peek() == '*' || peek() == '+') {
      repeats = new int[] {peek() == '+' ? 1 : 0, 1};
      out.appendCodePoint(next());
    } else {
      return null;
    }
    out.append(accept('?') ? "?" : "");
    return repeats;
  }

  private int count() {
    int count = 0;
    require(peek() >= '0' && peek() <= '9', "a count is written {2}, {2,} or {2,5}");
    while (peek() >= '0' && peek() <= '9') {
      count = count * 10 + next() - '0';
      limit(count <= MOST_REPEATS);
    }
    return count;
  }

  /** After its {@code [}, as in {@code [^a-z\d-[aeiou]]}. */
  private BitSet characterClass() {
    limit(++classDepth <= DEEPEST);
    boolean isNegated = accept('^');
    BitSet set = new BitSet();
    do {
      require(peek() != '[' && peek() != ']', "a plain [ or ] needs a \\");
      set.or(member());
      int first = literal;
      if (first >= 0 && !sees("-[") && !sees("-]") && accept('-')) {
        member();
        require(literal >= first, "a range must go upwards from one character to another");
        CodePoints.addRange(set, first, literal, has('i'));
      }
    } while (!sees("-[") && !sees("]"));
    set = isNegated ? CodePoints.complement(set) : set;
    if (accept('-') && accept('[')) {
      set.andNot(characterClass());
    }
    require(accept(']'), "a [ is not closed");
    classDepth--;
    literal = -1;
    return set;
  }

  private BitSet member() {
    require(peek() >= 0, "a [ is not closed");
    return accept('\\') ? escape() : single(next());
  }

  private BitSet escape() {
    require(peek() >= 0, "a \\ stands at the end");
    int letter = next();
    if ("nrt".indexOf(letter) >= 0 || ESCAPED.indexOf(letter) >= 0) {
      return single(letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter);
    }
    if (letter >= '1' && letter <= '9') {
      throw new RegexException("a back-reference in a regular expression", true);
    }
    require("dDsSwWiIcCpP".indexOf(letter) >= 0, "there is no \\" + Character.toString(letter));
    BitSet set;
    if (letter == 'p' || letter == 'P') {
      int end = source.indexOf('}', position);
      require(accept('{') && end >= 0, "a category is written \\p{Lu}");
      set = CodePoints.named(source.substring(position, end));
      position = end + 1;
    } else {
      set = CodePoints.escape(Character.toLowerCase(letter));
    }
    literal = -1;
    return Character.isUpperCase(letter) ? CodePoints.complement(set) : set;
  }

  private BitSet single(int code) {
    BitSet set = new BitSet();
    CodePoints.addRange(set, code, code, has('i'));
    literal = code;
    return set;
  }

  /** The next character, or -1 at the end. */
  private int peek() {
    boolean skipsSpace = has('x') && !has('q') && classDepth == 0;
    while (skipsSpace && position < source.length() && source.charAt(position) <= ' ') {
      position++;
    }
    return position < source.length() ? source.codePointAt(position) : -1;
  }

  private int next() {
    int code = peek();
    position += Character.charCount(code);
    return code;
  }

  private boolean accept(char wanted) {
    return peek() == wanted && next() == wanted;
  }

  private boolean sees(String wanted) {
    return source.startsWith(wanted, position);
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private void require(boolean holds, String fault) {
    if (!holds) {
      throw new RegexException(
          "the regular expression is malformed at its character " + position + ": " + fault, false);
    }
  }

  private static void limit(boolean holds) {
    if (!holds) {
      throw new RegexException("so large a regular expression", true);
    }
  }
}
