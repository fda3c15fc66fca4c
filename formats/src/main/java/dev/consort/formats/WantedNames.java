package dev.consort.formats;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says which wanted columns a name in a file may fill. It goes only to those that it fits best, so
 * {@code "Sales %"} is not also {@code sales} where another column is {@code at "Sales %"}.
 */
final class WantedNames {
  /** From worst to best. */
  enum Fit {
    NONE,
    /** Its letters and digits are the same. A column with {@code at} asks for more. */
    LETTERS,
    CASELESS,
    /** It looks the same: only its spaces, or the encoding of its accents, differ. */
    LOOKS,
    EXACT
  }

  record Match(int column, Fit fit) {}

  private final List<WantedColumn> columns;
  private final Map<String, List<Integer>> columnsByKey = new HashMap<>();

  WantedNames(List<WantedColumn> columns) {
    this.columns = columns;
    for (int i = 0; i < columns.size(); i++) {
      String key = Header.key(columns.get(i).heading());
      columnsByKey.putIfAbsent(key, new ArrayList<>());
      columnsByKey.getOrDefault(key, List.of()).add(i);
    }
  }

  List<Match> matches(String name) {
    List<Match> matches = new ArrayList<>();
    Fit best = Fit.LETTERS;
    for (int column : columnsByKey.getOrDefault(Header.key(name), List.of())) {
      Fit fit = fit(columns.get(column), name);
      if (fit.compareTo(best) > 0) {
        matches.clear();
        best = fit;
      }
      if (fit == best) {
        matches.add(new Match(column, fit));
      }
    }
    // "A B" could be either of the columns a_b and ab.
    return best == Fit.LETTERS && matches.size() > 1 ? List.of() : matches;
  }

  private static Fit fit(WantedColumn column, String name) {
    if (name.equals(column.heading())) {
      return Fit.EXACT;
    }
    String wanted = looks(column.heading());
    String found = looks(name);
    if (wanted.equals(found)) {
      return Fit.LOOKS;
    }
    if (column.at() != null) {
      return Fit.NONE;
    }
    return wanted.equalsIgnoreCase(found) ? Fit.CASELESS : Fit.LETTERS;
  }

  private static String looks(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).replaceAll("[\\h\\v]+", " ").strip();
  }
}
