package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of a delimited record, and makes strings only of those asked for.
 *
 * <p>Tab-separated files come in two kinds: database extracts, where a quote is a character like
 * any other, and spreadsheet exports, quoted as CSV is. So unless the user names a quote, a cell
 * between tabs counts as quoted only if a spreadsheet would have written it that way, and quotes
 * join cells or lines only if the record then has the header's width.
 */
final class DelimitedRecord {
  private static final int NONE = -1;

  /** How far to look for a closing quote, from a line that has all its cells without one. */
  private static final int LOOKAHEAD = Records.MAX_RECORD_LENGTH / 2;

  private final Lines lines;
  private final char separator;
  private final int quote;
  private final boolean quotesMayBeText;
  private final boolean hasEscapes;
  private boolean quotesNeedNoReason = true;

  /** Whether the file is written {@code a, b}, so that the spaces belong to the separator. */
  private boolean skipsSpaces;

  private int spacedSeparators;
  private Quoting quoting = Quoting.WHERE_NEEDED;
  private int firstLineEnd;
  private boolean hasFullFirstLine;

  /** Whether quotes that may be text took in a separator or a line break. */
  private boolean joined;

  private boolean isUnquoted;
  private int width = NONE;
  private final CellSpans spans = new CellSpans();

  /** Which cells in quotes count as quoted, where a quote may also be text. */
  private enum Quoting {
    EVERYWHERE,
    WHERE_NEEDED,
    WITHIN_CELLS
  }

  DelimitedRecord(Lines lines, char separator, ReadOptions options) {
    this.lines = lines;
    this.separator = separator;
    hasEscapes = options.backslashEscapes();
    // Between tabs, a database that writes escapes never quotes.
    String mark = options.quote() == null && hasEscapes && separator == '\t' ? "" : options.quote();
    quote = mark == null ? '"' : mark.isEmpty() ? NONE : mark.charAt(0);
    quotesMayBeText = mark == null && separator == '\t';
    skipsSpaces = separator != '\t' && separator != ' ';
  }

  /** Takes the present record as the model for the rest: its width, quoting and spacing. */
  void adoptShape() {
    width = count();
    skipsSpaces &= count() > 1 && spacedSeparators == count() - 1;
    quotesNeedNoReason = false;
    for (int cell = 0; cell < count(); cell++) {
      quotesNeedNoReason |=
          spans.isQuoted(cell) && !needsQuotes(spans.start(cell), spans.end(cell));
    }
  }

  /** Takes the present record's width in place of the header's. */
  void adoptWidth() {
    width = count();
  }

  /** Splits the record that starts on the present line. */
  void split() {
    isUnquoted = !skipsSpaces && !hasEscapes && splitPlain();
    if (isUnquoted) {
      return;
    }
    firstLineEnd = lines.length();
    split(Quoting.WHERE_NEEDED);
    if (!joined || width == NONE) {
      return;
    }
    if (count() != width) {
      if (startsWithFullLine()) {
        lines.shrink(0);
        split(Quoting.WITHIN_CELLS);
      }
    } else if (!quotesNeedNoReason
        && TabbedLines.couldBeRecords(lines.slice(0, lines.length()), width)) {
      requireAllQuoted();
    }
  }

  /** The short way for the usual line, which gives up where a cell starts with a quote. */
  private boolean splitPlain() {
    char[] text = lines.text();
    int start = lines.start();
    int length = lines.length();
    spans.clear();
    for (int from = 0; from <= length; ) {
      if (from < length && text[start + from] == quote) {
        return false;
      }
      int end = indexOf(separator, text, start + from, start + length) - start;
      add(from, end, false);
      from = end + 1;
    }
    return true;
  }

  /** The compiler makes this loop faster than one that also looks for quotes and line ends. */
  private static int indexOf(char wanted, char[] text, int from, int end) {
    int i = from;
    while (i < end && text[i] != wanted) {
      i++;
    }
    return i;
  }

  /** Settles lines that could be one record or several. Bare quotes do not surround every cell. */
  private void requireAllQuoted() {
    int cell = 0;
    while (spans.end(cell) < firstLineEnd) {
      cell++;
    }
    int open = offset(cell);
    lines.shrink(0);
    split(Quoting.EVERYWHERE);
    if (count() != width || !IntStream.range(0, count()).allMatch(spans::isQuoted)) {
      throw lines
          .error(
              open,
              "this quote is ambiguous: it could open a cell of several lines, or be text",
              "set the option `quote` to \"\\\"\" if the file quotes cells, or to \"\" if it does not")
          .as(Kind.NEEDS_OPTION);
    }
  }

  private void split(Quoting reading) {
    quoting = reading;
    joined = false;
    spans.clear();
    spacedSeparators = 0;
    int offset = 0;
    do {
      boolean opens = offset < lines.length() && lines.at(offset) == quote;
      int end = opens ? quotedCell(offset) : NONE;
      if (end == NONE) {
        end = hasEscapes ? nextBareSeparator(offset) : nextSeparator(offset);
        add(offset, end, false);
      }
      offset = skipsSpaces ? pastSpaces(end + 1) : end + 1;
    } while (offset <= lines.length());
  }

  int count() {
    return spans.count();
  }

  int offset(int cell) {
    return spans.isQuoted(cell) ? spans.start(cell) - 1 : spans.start(cell);
  }

  /** Whether commas part the cells, and a writer of CSV would put none of them in quotes. */
  boolean isPlainCsv() {
    int end = lines.start() + lines.length();
    boolean isPlain =
        isUnquoted
            && separator == ','
            && quote == '"'
            && indexOf('"', lines.text(), lines.start(), end) == end;
    for (int cell = 0; isPlain && cell < count(); cell++) {
      isPlain =
          spans.start(cell) == spans.end(cell)
              || !Character.isWhitespace(lines.at(spans.start(cell)));
    }
    return isPlain;
  }

  /** Whether the record holds nothing but separators and spaces. */
  boolean isBlank() {
    return isBlankFrom(0);
  }

  boolean isBlankFrom(int firstCell) {
    for (int cell = firstCell; cell < count(); cell++) {
      for (int i = spans.start(cell); i < spans.end(cell); i++) {
        if (spans.isQuoted(cell) || (lines.at(i) != ' ' && lines.at(i) != '\t')) {
          return false;
        }
      }
    }
    return true;
  }

  /** The cells at some positions, with null for one that the record lacks. */
  @Nullable String[] texts(int[] positions) {
    @Nullable String[] texts = new String[positions.length];
    char[] window = lines.text();
    int line = lines.start();
    for (int i = 0; i < positions.length; i++) {
      int cell = positions[i];
      if (cell < spans.count()) {
        int start = spans.start(cell);
        int length = spans.end(cell) - start;
        texts[i] = isUnquoted && length > 0 ? new String(window, line + start, length) : text(cell);
      }
    }
    return texts;
  }

  @Nullable String text(int cell) {
    int start = spans.start(cell);
    int end = spans.end(cell);
    if (hasEscapes) {
      return BackslashEscapes.undo(lines.slice(start, end), spans.isQuoted(cell) ? quote : NONE);
    }
    if (start == end) {
      return null;
    }
    String text = lines.slice(start, end);
    if (!spans.isQuoted(cell)) {
      return text;
    }
    if (text.indexOf(quote) >= 0) {
      String mark = Character.toString(quote);
      text = text.replace(mark + mark, mark);
    }
    // Saving a file with other line endings changes those inside its cells too.
    return lines.endsLinesWithReturn() ? text.replace("\r\n", "\n").replace('\r', '\n') : text;
  }

  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (int cell = 0; cell < count(); cell++) {
      String text = text(cell);
      texts.add(text == null ? "" : text);
    }
    return texts;
  }

  private int pastSpaces(int from) {
    int offset = from;
    while (offset < lines.length() && lines.at(offset) == ' ') {
      offset++;
    }
    spacedSeparators += offset > from ? 1 : 0;
    return offset;
  }

  private int nextSeparator(int from) {
    int start = lines.start();
    return indexOf(separator, lines.text(), start + from, start + lines.length()) - start;
  }

  /** A backslash at the end of a line makes the line break part of the cell. */
  private int nextBareSeparator(int from) {
    int offset = from;
    while (offset < lines.length() && lines.at(offset) != separator) {
      offset = lines.at(offset) == '\\' ? pastEscape(offset) : offset + 1;
    }
    return offset;
  }

  private int pastEscape(int backslash) {
    if (backslash + 1 == lines.length() && !lines.extend()) {
      throw lines.error(
          backslash, "the file ends in a backslash", "check that it is not cut short");
    }
    return backslash + 2;
  }

  /** Adds the quoted cell that opens at an offset and gives its end, unless the quote is text. */
  private int quotedCell(int open) {
    int length = lines.length();
    int close = closingQuote(open);
    int end = close + 1;
    while (!quotesMayBeText && end < lines.length() && isPadding(lines.at(end))) {
      end++;
    }
    boolean whole = close != NONE && (end == lines.length() || lines.at(end) == separator);
    boolean needsNoReason = quotesNeedNoReason || quoting == Quoting.EVERYWHERE;
    if (quotesMayBeText && !(whole && (needsNoReason || needsQuotes(open + 1, close)))) {
      if (lines.length() > length) {
        lines.shrink(open);
      }
      return NONE;
    }
    if (!whole) {
      throw lines
          .error(
              open,
              close == NONE
                  ? "this quote is never closed"
                  : "this quoted cell has text after its closing quote",
              "double a quote inside a quoted cell; if the file quotes nothing, set `quote` to \"\"")
          .as(Kind.NEEDS_OPTION);
    }
    joined |= quotesMayBeText && (lines.length() > length || separators(open, close) > 0);
    add(open + 1, close, true);
    return end;
  }

  private int closingQuote(int open) {
    boolean confined = quoting == Quoting.WITHIN_CELLS;
    for (int i = open + 1; ; i++) {
      if (i == lines.length()) {
        if (i == firstLineEnd) {
          hasFullFirstLine = quotesMayBeText && startsWithFullLine();
        }
        if (confined || (i > LOOKAHEAD && hasFullFirstLine) || !lines.extend()) {
          return NONE;
        }
      } else if (hasEscapes && lines.at(i) == '\\') {
        i = pastEscape(i) - 1;
      } else if (lines.at(i) == quote) {
        if (i + 1 == lines.length() || lines.at(i + 1) != quote) {
          return i;
        }
        i++;
      } else if (confined && lines.at(i) == separator) {
        return NONE;
      }
    }
  }

  private boolean isPadding(char character) {
    return character == ' ' && separator != ' ';
  }

  private boolean startsWithFullLine() {
    return separators(0, firstLineEnd) == width - 1;
  }

  private int separators(int from, int to) {
    int separators = 0;
    for (int i = from; i < to; i++) {
      separators += lines.at(i) == separator ? 1 : 0;
    }
    return separators;
  }

  private boolean needsQuotes(int from, int to) {
    for (int i = from; i < to; i++) {
      if ("\"\t\r\n,".indexOf(lines.at(i)) >= 0) {
        return true;
      }
    }
    return lines.slice(from, to).isBlank();
  }

  private void add(int start, int end, boolean isQuoted) {
    if (spans.count() == Records.MAX_COLUMNS) {
      throw lines.error(0, "a record has more than " + Records.MAX_COLUMNS + " cells", null);
    }
    spans.add(start, end, isQuoted);
  }
}
