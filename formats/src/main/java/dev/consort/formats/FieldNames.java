package dev.consort.formats;

import dev.consort.formats.WantedNames.Fit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches columns to names in a file whose every record names its own values, as JSON and XML do. A
 * record that lacks {@code id} must not be given its sibling {@code _id} instead, so a column keeps
 * to one spelling throughout the file, apart from case.
 */
public final class FieldNames {
  private final String file;
  private final List<WantedColumn> wanted;
  private final WantedNames matcher;
  private final Map<String, int[]> columnsByName = new LinkedHashMap<>();
  private final List<Choice> choices = new ArrayList<>();

  /** For each column, the name that fills it in this record, and one that could as well. */
  private final @Nullable String[] taken;

  private final @Nullable String[] rivals;

  /** The spellings that have filled a column, and those seen beside its exact name. */
  private record Choice(List<String> used, Set<String> siblings) {}

  public FieldNames(String file, List<WantedColumn> wanted) {
    this.file = file;
    this.wanted = wanted;
    matcher = new WantedNames(wanted);
    wanted.forEach(column -> choices.add(new Choice(new ArrayList<>(), new HashSet<>())));
    taken = new String[wanted.size()];
    rivals = new String[wanted.size()];
  }

  /** The columns that a name could fill. */
  public int[] columnsOf(String name) {
    int[] columns = columnsByName.get(name);
    if (columns == null) {
      columns =
          matcher.matches(name).stream()
              .filter(match -> match.fit() == Fit.EXACT || wanted.get(match.column()).at() == null)
              .mapToInt(WantedNames.Match::column)
              .toArray();
      if (columnsByName.size() < Records.MAX_COLUMNS) {
        columnsByName.put(name, columns);
      }
    }
    return columns;
  }

  public void startRecord() {
    Arrays.fill(taken, null);
    Arrays.fill(rivals, null);
  }

  /** Whether this very name has filled the column in this record. */
  public boolean repeats(int column, String name) {
    return name.equals(taken[column]);
  }

  /** Whether the value of a name goes into one of its columns, in place of any before it. */
  public boolean takes(int column, String name) {
    String before = taken[column];
    String exact = wanted.get(column).heading();
    Set<String> siblings = choices.get(column).siblings();
    if (name.equals(exact)) {
      if (before != null && !before.equals(exact)) {
        siblings.add(before);
      }
      rivals[column] = null;
    } else if (exact.equals(before) || siblings.contains(name)) {
      siblings.add(name);
      return false;
    } else if (before != null) {
      rivals[column] = name;
      return false;
    }
    taken[column] = name;
    return true;
  }

  /** Fails if a column of this record could be either of two names. */
  public void endRecord(long line) {
    for (int column = 0; column < taken.length; column++) {
      String name = taken[column];
      if (name == null) {
        continue;
      }
      if (rivals[column] != null) {
        throw ambiguous(column, name, rivals[column], line);
      }
      Choice choice = choices.get(column);
      for (String earlier : choice.used()) {
        if (!earlier.equalsIgnoreCase(name) || choice.siblings().contains(earlier)) {
          throw ambiguous(column, earlier, name, line);
        }
      }
      if (!choice.used().contains(name)) {
        choice.used().add(name);
      }
    }
  }

  /** Whether any record so far had a name for the column. */
  public boolean wasFound(int column) {
    return !choices.get(column).used().isEmpty();
  }

  /** The names met so far, for a message. */
  public List<String> seen() {
    return List.copyOf(columnsByName.keySet());
  }

  private FormatException ambiguous(int column, String first, String second, long line) {
    String name = wanted.get(column).name();
    return new FormatException(
        "column %s is ambiguous: it matches both %s and %s"
            .formatted(
                Printable.excerpt(name), Printable.excerpt(first), Printable.excerpt(second)),
        file,
        line,
        0,
        "spell one exactly, as in `" + name + ": text at \"" + first + "\"`");
  }
}
