package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.nio.CharBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of CSV and TSV, below the header that {@link HeaderSearch} finds. */
final class DelimitedReader implements RecordReader {
  static final String COMMENT_HELP =
      "if lines that start with # are comments, set the option `comment` to \"#\"";

  private final Lines lines;
  private final ReadOptions options;
  private final DelimitedRecord cells;
  private final WantedColumns.Layout layout;
  private final @Nullable SecondHeaders secondHeaders;

  /** How many cells the header has, and how many are left without the blank ones at its end. */
  private final int headerWidth;

  private final int namedWidth;

  /** How many cells each record has, once the first has been read. */
  private int width;

  /** Whether a record is all of its line's cells, as they are written. */
  private final boolean mayBePlain;

  private boolean isPlain;

  DelimitedReader(Lines lines, char likelySeparator, ReadOptions options, WantedColumns selection) {
    this.lines = lines;
    this.options = options;
    mayBePlain = selection.keepsOthers() && options.nullTexts().isEmpty();
    var search = new HeaderSearch(lines, likelySeparator, options, selection);
    if (options.header()) {
      HeaderSearch.Found found = search.header();
      List<String> names = found.header().names();
      cells = found.cells();
      layout = selection.byName(found.header());
      secondHeaders = SecondHeaders.of(found.header(), selection, layout, options, lines.file());
      headerWidth = names.size();
      int named = headerWidth;
      while (named > 1 && names.get(named - 1).isBlank()) {
        named--;
      }
      namedWidth = named;
    } else {
      cells = search.firstRecord();
      layout = selection.byPosition(cells.count());
      secondHeaders = null;
      headerWidth = cells.count();
      namedWidth = headerWidth;
    }
  }

  @Override
  public List<String> columns() {
    return layout.names;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    return nextRecord() ? record() : null;
  }

  @Override
  public @Nullable String @Nullable [] nextSparing(int[] needed) {
    isPlain = false;
    if (!nextRecord()) {
      return null;
    }
    if (!mayBePlain || cells.count() != width || width != headerWidth || !cells.isPlainCsv()) {
      return record();
    }
    @Nullable String[] record = new String[width];
    for (int cell : needed) {
      record[cell] = cells.text(cell);
    }
    if (secondHeaders != null
        && secondHeaders.suspects(record[0] == null ? cells.text(0) : record[0])) {
      secondHeaders.check(cells.texts(), lines.line());
    }
    isPlain = true;
    return record;
  }

  @Override
  public @Nullable CharBuffer plainLine() {
    return isPlain ? CharBuffer.wrap(lines.text(), lines.start(), lines.length()) : null;
  }

  private @Nullable String[] record() {
    if (cells.count() != width || (width > headerWidth && !cells.isBlankFrom(headerWidth))) {
      settleWidth();
    }
    @Nullable String[] record = cells.texts(layout.positions);
    if (secondHeaders != null && secondHeaders.suspects(record[0])) {
      secondHeaders.check(cells.texts(), lines.line());
    }
    return options.withNulls(record);
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return lines.error(cells.offset(layout.positions[cell]), problem, help);
  }

  @Override
  public long line() {
    return lines.line();
  }

  @Override
  public void close() {
    lines.close();
  }

  private boolean nextRecord() {
    String comment = options.comment();
    while (lines.next()) {
      if (comment == null || !lines.startsWith(comment)) {
        cells.split();
        if (!cells.isBlank()) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Some programs end each record in a separator, or the header alone. All records must agree,
   * since one that differs more likely has a separator within a cell, which has moved the rest
   * along.
   */
  private void settleWidth() {
    if (width == 0 && cells.count() >= namedWidth && cells.isBlankFrom(headerWidth)) {
      width = cells.count();
      cells.adoptWidth();
      return;
    }
    if (secondHeaders != null) {
      secondHeaders.check(cells.texts(), lines.line());
    }
    boolean byHeader = width == 0 || width == headerWidth || cells.count() == width;
    int expected = byHeader ? headerWidth : width;
    throw lines
        .error(
            cells.count() > expected ? cells.offset(expected) : lines.length(),
            "this record has %d %s, but the %s has %d"
                .formatted(
                    cells.count(),
                    cells.count() == 1 ? "cell" : "cells",
                    byHeader && options.header() ? "header" : "first",
                    expected),
            raggedHelp(expected))
        .as(lines.startsWith("#") || !cells.isBlankFrom(expected) ? Kind.NEEDS_OPTION : Kind.OTHER);
  }

  private String raggedHelp(int expected) {
    if (lines.startsWith("#")) {
      return COMMENT_HELP;
    }
    if (cells.count() < expected) {
      return "write a separator for each empty cell, and check that the file is not cut short";
    }
    if (cells.isBlankFrom(expected)) {
      return "put quotes around a cell that holds the separator; or end every record in one, or none";
    }
    return expected == 1
        ? "if each line is one cell, as with a decimal comma, set the option `separator` to \"\\t\""
        : "put quotes around a cell that holds the separator, or name them with the `quote` option";
  }
}
