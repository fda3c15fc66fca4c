package dev.consort.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of a delimited record, and makes strings only of those asked for.
 *
 * <p>Tab-separated files come in two kinds: database extracts, where a quote is a character like
 * any other, and spreadsheet exports, quoted as CSV is. So unless the user names a quote, a cell
 * between tabs counts as quoted only if a spreadsheet would have written it that way.
 */
final class Cells {
  private static final int NONE = -1;

  private final Lines lines;
  private final char separator;
  private final int quote;
  private final boolean quotesMayBeText;
  private boolean quotesNeedNoReason = true;

  /** Whether the file is written {@code a, b}, so that the spaces belong to the separator. */
  private boolean skipsSpaces;

  private int spacedSeparators;
  private int measuredLength;
  private boolean complete;
  private int width = NONE;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int count;

  Cells(Lines lines, char separator, @Nullable String quote) {
    this.lines = lines;
    this.separator = separator;
    this.quote = quote == null ? '"' : quote.isEmpty() ? NONE : quote.charAt(0);
    quotesMayBeText = quote == null && separator == '\t';
    skipsSpaces = separator != '\t' && separator != ' ';
  }

  /** Takes the present record as the model for the rest: its width, quoting and spacing. */
  void adoptShape() {
    width = count;
    skipsSpaces &= count > 1 && spacedSeparators == count - 1;
    quotesNeedNoReason = false;
    for (int cell = 0; cell < count; cell++) {
      quotesNeedNoReason |= quoted[cell] && !needsQuotes(starts[cell], ends[cell]);
    }
  }

  /** Splits the record that starts on the present line. */
  void split() {
    count = 0;
    spacedSeparators = 0;
    measuredLength = NONE;
    int offset = 0;
    do {
      int end = offset < lines.length() && lines.at(offset) == quote ? quotedCell(offset) : NONE;
      if (end == NONE) {
        end = nextSeparator(offset);
        add(offset, end, false);
      }
      offset = skipsSpaces ? pastSpaces(end + 1) : end + 1;
    } while (offset <= lines.length());
  }

  int count() {
    return count;
  }

  int offset(int cell) {
    return quoted[cell] ? starts[cell] - 1 : starts[cell];
  }

  /** Whether the record holds nothing but separators and spaces. */
  boolean isBlank() {
    for (int cell = 0; cell < count; cell++) {
      for (int i = starts[cell]; i < ends[cell]; i++) {
        if (quoted[cell] || (lines.at(i) != ' ' && lines.at(i) != '\t')) {
          return false;
        }
      }
    }
    return true;
  }

  @Nullable String text(int cell) {
    if (starts[cell] == ends[cell]) {
      return null;
    }
    String text = lines.slice(starts[cell], ends[cell]);
    if (!quoted[cell]) {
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
    for (int cell = 0; cell < count; cell++) {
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
    char[] text = lines.text();
    int start = lines.start();
    int end = start + lines.length();
    int i = start + from;
    while (i < end && text[i] != separator) {
      i++;
    }
    return i - start;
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
    if (quotesMayBeText && !(whole && (quotesNeedNoReason || needsQuotes(open + 1, close)))) {
      if (lines.length() > length) {
        lines.shrink(open);
      }
      return NONE;
    }
    if (!whole) {
      throw lines.error(
          open,
          close == NONE
              ? "this quote is never closed"
              : "this quoted cell has text after its closing quote",
          "double a quote inside a quoted cell; if the file quotes nothing, set `quote` to \"\"");
    }
    add(open + 1, close, true);
    return end;
  }

  private int closingQuote(int open) {
    // A line that already has all its cells is not joined to its neighbours by a stray quote.
    if (measuredLength != lines.length()) {
      measuredLength = lines.length();
      complete = quotesMayBeText && width > 1 && separatorsFrom(open) == width - 1 - count;
    }
    for (int i = open + 1; ; i++) {
      if (i == lines.length()) {
        if (!lines.extend() || (complete && separatorsFrom(i) == width - 1)) {
          return NONE;
        }
      } else if (lines.at(i) == quote) {
        if (i + 1 == lines.length() || lines.at(i + 1) != quote) {
          return i;
        }
        i++;
      } else if (complete && lines.at(i) == separator) {
        return NONE;
      }
    }
  }

  private boolean isPadding(char character) {
    return character == ' ' && separator != ' ';
  }

  private int separatorsFrom(int offset) {
    int separators = 0;
    for (int i = nextSeparator(offset); i < lines.length(); i = nextSeparator(i + 1)) {
      separators++;
    }
    return separators;
  }

  private boolean needsQuotes(int from, int to) {
    for (int i = from; i < to; i++) {
      if ("\"\t\r\n,".indexOf(lines.at(i)) >= 0) {
        return true;
      }
    }
    return from == to;
  }

  private void add(int start, int end, boolean isQuoted) {
    if (count == starts.length) {
      if (count >= Records.MAX_COLUMNS) {
        throw lines.error(0, "a record has more than " + Records.MAX_COLUMNS + " cells", null);
      }
      starts = Arrays.copyOf(starts, count * 2);
      ends = Arrays.copyOf(ends, count * 2);
      quoted = Arrays.copyOf(quoted, count * 2);
    }
    starts[count] = start;
    ends[count] = end;
    quoted[count++] = isQuoted;
  }
}
