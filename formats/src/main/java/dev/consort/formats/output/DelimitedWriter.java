package dev.consort.formats.output;

import dev.consort.formats.Printable;
import dev.consort.formats.TabbedLines;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes CSV or TSV under a header. Null is an empty cell, and empty text is a pair of quotes. */
final class DelimitedWriter extends TextWriter {
  private final char separator;
  private final boolean terminal;

  DelimitedWriter(Writer out, List<String> columns, char separator, boolean terminal) {
    super(out);
    this.separator = separator;
    this.terminal = terminal;
    write(columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    int start = text.length();
    append(row, false);
    if (separator == '\t' && TabbedLines.couldBeRecords(text.substring(start), row.size())) {
      // Quotes around every cell tell a reader that these lines are one record.
      text.setLength(start);
      append(row, true);
    }
    endLine();
  }

  private void append(List<? extends @Nullable Object> row, boolean quotesAll) {
    for (int i = 0; i < row.size(); i++) {
      if (i > 0) {
        text.append(separator);
      }
      Object value = row.get(i);
      if (value != null) {
        String cell =
            terminal ? Printable.escape(ValueSpelling.text(value)) : ValueSpelling.text(value);
        text.append(
            quotesAll ? ValueSpelling.quoted(cell) : ValueSpelling.delimited(cell, separator));
      } else if (quotesAll) {
        text.append(ValueSpelling.quoted(""));
      }
    }
  }
}
