package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.consort.formats.FormatException.Kind;
import dev.consort.formats.WantedNames.Fit;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The names at the top of a file, and the matching of wanted columns to them. */
public final class Header {
  private static final int NAMES_SHOWN = 12;

  private final List<String> names;
  private final String file;
  private final long line;

  /** The line is 0 in a format that has none. */
  public Header(List<String> names, String file, long line) {
    this.names = List.copyOf(names);
    this.file = file;
    this.line = line;
  }

  public List<String> names() {
    return names;
  }

  long line() {
    return line;
  }

  /** The position of each wanted column. One that is missing or ambiguous is an error. */
  public int[] positions(List<WantedColumn> wanted) {
    List<List<Integer>> candidates = candidates(wanted);
    var positions = new int[wanted.size()];
    for (int i = 0; i < positions.length; i++) {
      List<Integer> found = candidates.get(i);
      if (found.size() != 1) {
        throw found.isEmpty() ? missing(wanted.get(i)) : ambiguous(wanted.get(i), found);
      }
      positions[i] = found.get(0);
    }
    return positions;
  }

  /** Fails, naming the first, if any of the wanted columns is missing or ambiguous. */
  void requireAll(List<WantedColumn> wanted) {
    var unused = positions(wanted);
  }

  FormatException error(String problem, String help) {
    return new FormatException(problem, file, line, 0, help);
  }

  FormatException missing(WantedColumn column) {
    return error("no column named " + Printable.excerpt(column.heading()), suggest(column))
        .as(Kind.NO_SUCH_COLUMN);
  }

  private FormatException ambiguous(WantedColumn column, List<Integer> candidates) {
    String first = names.get(candidates.get(0));
    String second = names.get(candidates.get(1));
    return new FormatException(
        "column %s is ambiguous: it matches both %s (column %d) and %s (column %d)"
            .formatted(
                Printable.excerpt(column.heading()),
                Printable.excerpt(first),
                candidates.get(0) + 1,
                Printable.excerpt(second),
                candidates.get(1) + 1),
        file,
        line,
        0,
        first.equals(second)
            ? "rename one of them in the file"
            : "spell one exactly, as in `" + column.name() + ": text at \"" + first + "\"`");
  }

  /** How many of the wanted columns have a match here. */
  int found(List<WantedColumn> wanted) {
    int found = 0;
    for (List<Integer> candidates : candidates(wanted)) {
      found += candidates.isEmpty() ? 0 : 1;
    }
    return found;
  }

  int foundExactly(List<WantedColumn> wanted) {
    Set<String> all = new HashSet<>(names);
    return (int) wanted.stream().filter(column -> all.contains(column.heading())).count();
  }

  int namedCount() {
    return named().size();
  }

  /** Whether this looks more like a title or a remark than like the names of columns. */
  boolean isTitle() {
    return namedCount() < 2 || isLabel() || names.get(0).startsWith("#");
  }

  /** Whether this is a label and its value, as in {@code Name:,Spring survey}. */
  boolean isLabel() {
    List<String> named = named();
    return named.size() > 1 && named.get(0).endsWith(":") && !named.get(1).endsWith(":");
  }

  private List<String> named() {
    List<String> named = new ArrayList<>();
    for (String name : names) {
      if (!name.isBlank()) {
        named.add(name.strip());
      }
    }
    return named;
  }

  /** A name without its case, spaces and punctuation. */
  public static String key(String name) {
    // Most names are ASCII, and loading the normalizer's tables would slow a command's start.
    boolean isAscii = name.getBytes(UTF_8).length == name.length();
    String lower =
        (isAscii ? name : Normalizer.normalize(name, Normalizer.Form.NFKC))
            .toLowerCase(Locale.ROOT);
    var key = new StringBuilder();
    for (int i = 0; i < lower.length(); i += Character.charCount(lower.codePointAt(i))) {
      if (Character.isLetterOrDigit(lower.codePointAt(i))) {
        key.appendCodePoint(lower.codePointAt(i));
      }
    }
    return key.isEmpty() ? name.strip() : key.toString();
  }

  /** For each wanted column, the positions of the names that fit it best. */
  private List<List<Integer>> candidates(List<WantedColumn> wanted) {
    var matcher = new WantedNames(wanted);
    var best = new Fit[wanted.size()];
    Arrays.fill(best, Fit.NONE);
    List<List<Integer>> candidates = new ArrayList<>();
    while (candidates.size() < best.length) {
      candidates.add(new ArrayList<>());
    }
    for (int position = 0; position < names.size(); position++) {
      for (WantedNames.Match match : matcher.matches(names.get(position))) {
        int column = match.column();
        Fit fit = match.fit() == Fit.CASELESS ? Fit.LETTERS : match.fit();
        if (fit.compareTo(best[column]) > 0) {
          best[column] = fit;
          candidates.get(column).clear();
        }
        if (fit == best[column]) {
          candidates.get(column).add(position);
        }
      }
    }
    return candidates;
  }

  private String suggest(WantedColumn column) {
    if (names.isEmpty()) {
      return "the file names no columns";
    }
    String key = key(column.heading());
    List<String> keys = names.stream().map(Header::key).toList();
    String all =
        "the file has "
            + names.stream().limit(NAMES_SHOWN).map(Printable::excerpt).collect(joining(", "))
            + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    return IntStream.range(0, keys.size())
        .filter(i -> isNear(key, keys.get(i)))
        .boxed()
        .min(Comparator.comparingInt(i -> editDistance(key, keys.get(i))))
        .map(i -> "did you mean " + Printable.excerpt(names.get(i)) + "? " + all)
        .orElse(all);
  }

  private static boolean isNear(String wanted, String key) {
    return key.length() <= 4 * wanted.length()
        && (editDistance(wanted, key) <= (wanted.length() + 1) / 3 || key.contains(wanted));
  }

  private static int editDistance(String first, String second) {
    int[] row = IntStream.rangeClosed(0, second.length()).toArray();
    for (int i = 1; i <= first.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= second.length(); j++) {
        int replace = diagonal + (first.charAt(i - 1) == second.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[second.length()];
  }
}
