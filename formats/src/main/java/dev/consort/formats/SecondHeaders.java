package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a record that could be the header: the real one, if a title was taken for it, or one that
 * was repeated when files were put together. The option {@code header} says that there is none.
 */
final class SecondHeaders {
  private final Header header;
  private final List<WantedColumn> wanted;
  private final String file;
  private final int firstPosition;
  private int recordsSeen;

  private SecondHeaders(Header header, List<WantedColumn> wanted, String file, int firstPosition) {
    this.header = header;
    this.wanted = wanted;
    this.file = file;
    this.firstPosition = firstPosition;
  }

  /** Null where the options leave no doubt. */
  static @Nullable SecondHeaders of(
      Header header,
      WantedColumns selection,
      WantedColumns.Layout layout,
      ReadOptions options,
      String file) {
    return options.headerLine() > 0 || selection.wanted().isEmpty()
        ? null
        : new SecondHeaders(header, selection.wanted(), file, layout.positions[0]);
  }

  /** Whether a record needs {@link #check}, by its first wanted cell. Nearly none does. */
  boolean suspects(@Nullable String firstCell) {
    return recordsSeen++ < WantedColumns.MAX_TITLE_RECORDS
        || header.names().get(firstPosition).equals(firstCell);
  }

  void check(List<String> record, long line) {
    boolean repeats = header.namedCount() > 1 && record.equals(header.names());
    if (repeats
        || (recordsSeen <= WantedColumns.MAX_TITLE_RECORDS
            && isRival(new Header(record, file, line)))) {
      throw new FormatException(
              "the header is ambiguous: line %d (%s) and line %d (%s) both name the columns"
                  .formatted(header.line(), excerpt(header.names()), line, excerpt(record)),
              file,
              line,
              0,
              repeats
                  ? "remove the repeated header; or if it is data, set the option `header` to "
                      + header.line()
                  : "set the option `header` to %d, or to %d if the lines above it are a title"
                      .formatted(header.line(), line))
          .as(Kind.NEEDS_OPTION);
    }
  }

  private boolean isRival(Header later) {
    if (later.found(wanted) < wanted.size()) {
      return false;
    }
    if (later.foundExactly(wanted) > header.foundExactly(wanted)) {
      return true;
    }
    if (header.namedCount() <= wanted.size() && later.namedCount() <= wanted.size()) {
      // A line of nothing but the wanted names is no title.
      return false;
    }
    // One name may well turn up as a value.
    return wanted.size() > 1
        || later.names().stream().noneMatch(name -> name.matches("\\s*[-+]?\\d.*"));
  }

  private static String excerpt(List<String> cells) {
    return Printable.excerpt(String.join(", ", cells));
  }
}
