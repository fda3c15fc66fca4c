package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a file must have.
 *
 * @param keepsOthers whether records hold all of the file's columns, in the file's order
 */
record WantedColumns(List<WantedColumn> wanted, boolean keepsOthers) {
  /** How many records may stand above the header, as a title or notes. */
  static final int MAX_TITLE_RECORDS = 20;

  /** The names that a reader gives its cells, and their positions in the file's records. */
  static final class Layout {
    final List<String> names;
    final int[] positions;

    private Layout(List<String> names, int[] positions) {
      this.names = names;
      this.positions = positions;
    }
  }

  /** Whether a line is the header, given the closest of those above it. */
  boolean isMetBy(Header header, @Nullable Header above, ReadOptions options) {
    if (options.headerLine() > 0) {
      return header.line() == options.headerLine() && header.found(wanted) == wanted.size();
    }
    // One name may well turn up as a value, in a table whose real header lacks it.
    boolean mayBeData =
        wanted.size() == 1
            && above != null
            && !above.isTitle()
            && above.names().stream().noneMatch(String::isBlank)
            && above.names().size() == header.names().size();
    return header.found(wanted) == wanted.size() && !mayBeData && !header.isLabel();
  }

  /** Why the closest line is not the header. */
  FormatException whyNot(Header closest) {
    closest.requireAll(wanted);
    return closest
        .error(
            "this line has the columns, but looks like a label and its value",
            "if it is the header, set the option `header` to " + closest.line())
        .as(Kind.NEEDS_OPTION);
  }

  /** For a file in which no line came close. */
  FormatException noHeader(String file, ReadOptions options) {
    return options.headerLine() == 0
        ? Records.empty(file)
        : new FormatException("there is no header on line " + options.headerLine(), file, null);
  }

  /** Of two lines that both lack a column, the one that an error should speak of. */
  Header closer(@Nullable Header best, Header next) {
    if (best == null) {
      return next;
    }
    if (next.found(wanted) == wanted.size()) {
      return best;
    }
    int lead = next.found(wanted) - best.found(wanted);
    return lead > 0 || (lead == 0 && best.isTitle() && !next.isTitle()) ? next : best;
  }

  Layout byName(Header header) {
    int[] positions = header.positions(wanted);
    if (!keepsOthers) {
      return new Layout(wantedNames(), positions);
    }
    List<String> names = header.names();
    return inOrder(
        IntStream.range(0, names.size())
            .mapToObj(i -> names.get(i).isBlank() ? positionalName(i) : names.get(i).strip())
            .toList());
  }

  Layout byPosition(int width) {
    return inOrder(
        keepsOthers
            ? IntStream.range(0, width).mapToObj(WantedColumns::positionalName).toList()
            : wantedNames());
  }

  List<String> wantedNames() {
    return wanted.stream().map(WantedColumn::name).toList();
  }

  private static Layout inOrder(List<String> names) {
    return new Layout(names, IntStream.range(0, names.size()).toArray());
  }

  static String positionalName(int position) {
    return "column" + (position + 1);
  }
}
