package dev.consort.formats;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The names at the top of a file, and the matching of wanted columns to them. */
public final class Header {
  private static final int NAMES_SHOWN = 12;

  private final List<String> names;
  private final List<String> keys;
  private final String file;
  private final long line;

  /** The line is 0 in a format that has none. */
  public Header(List<String> names, String file, long line) {
    this.names = List.copyOf(names);
    this.keys = names.stream().map(Header::key).toList();
    this.file = file;
    this.line = line;
  }

  public List<String> names() {
    return names;
  }

  /** The position of each wanted column. One that is missing or ambiguous is an error. */
  public int[] positions(List<WantedColumn> wanted) {
    return wanted.stream().mapToInt(this::position).toArray();
  }

  /** Fails, naming the first, if any of the wanted columns is missing or ambiguous. */
  void requireAll(List<WantedColumn> wanted) {
    wanted.forEach(this::position);
  }

  public int position(WantedColumn column) {
    int[] candidates = candidates(column);
    if (candidates.length == 1) {
      return candidates[0];
    }
    String heading = Printable.excerpt(column.heading());
    if (candidates.length == 0) {
      throw new FormatException("no column named " + heading, file, line, 0, suggest(column));
    }
    String first = names.get(candidates[0]);
    String second = names.get(candidates[1]);
    throw new FormatException(
        "column %s is ambiguous: it matches both %s (column %d) and %s (column %d)"
            .formatted(
                heading,
                Printable.excerpt(first),
                candidates[0] + 1,
                Printable.excerpt(second),
                candidates[1] + 1),
        file,
        line,
        0,
        first.equals(second)
            ? "rename one of them in the file"
            : "spell one exactly, as in `" + column.name() + ": text at \"" + first + "\"`");
  }

  /** How many of the wanted columns have a match here. */
  int found(List<WantedColumn> wanted) {
    return (int) wanted.stream().filter(column -> candidates(column).length > 0).count();
  }

  /** Whether this looks more like a title than like the names of columns. */
  boolean isTitle() {
    return names.stream().filter(name -> !name.isBlank()).count() < 2;
  }

  /** A name without its case, spaces and punctuation. */
  public static String key(String name) {
    var key = new StringBuilder();
    Normalizer.normalize(name, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(key::appendCodePoint);
    return key.isEmpty() ? name.strip() : key.toString();
  }

  private int[] candidates(WantedColumn column) {
    int[] exact = column.at() == null ? new int[0] : indexes(names, column.at());
    return exact.length > 0 ? exact : indexes(keys, key(column.heading()));
  }

  private static int[] indexes(List<String> texts, String text) {
    return IntStream.range(0, texts.size()).filter(i -> texts.get(i).equals(text)).toArray();
  }

  private String suggest(WantedColumn column) {
    if (names.isEmpty()) {
      return "the file names no columns";
    }
    String key = key(column.heading());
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
