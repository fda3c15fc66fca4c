package dev.consort.formats.output;

import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.formats.Printable;
import java.io.Writer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes aligned columns. The first rows set the widths and the rest stream past; a wider cell is
 * never cut, and pushes only its own line out.
 */
final class TableWriter extends TextWriter {
  private static final int SAMPLE_ROWS = 1000;
  private static final int SAMPLE_CHARACTERS = 1 << 20;
  private static final int MAX_PADDED_WIDTH = 80;
  private static final String GAP = "  ";

  private final List<List<String>> sample = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;
  private long sampled;
  private boolean streaming;

  TableWriter(Writer out, List<String> columns) {
    super(out);
    widths = new int[columns.size()];
    numeric = new boolean[columns.size()];
    hold(columns.stream().map(Printable::escape).toList());
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    List<String> cells = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      cells.add(show(row.get(i)));
      numeric[i] |= !streaming && row.get(i) instanceof Number;
    }
    if (streaming) {
      print(cells);
    } else {
      hold(cells);
      if (sample.size() > SAMPLE_ROWS || sampled > SAMPLE_CHARACTERS) {
        flush();
      }
    }
  }

  @Override
  public void flush() {
    if (!streaming) {
      streaming = true;
      List<String> rule = new ArrayList<>();
      for (int width : widths) {
        rule.add("-".repeat(width));
      }
      sample.add(1, rule);
      sample.forEach(this::print);
      sample.clear();
    }
    super.flush();
  }

  private void hold(List<String> cells) {
    sample.add(cells);
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(Printable.width(cells.get(i)), MAX_PADDED_WIDTH));
      sampled += cells.get(i).length();
    }
  }

  private void print(List<String> cells) {
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - Printable.width(cells.get(i))));
      text.append(numeric[i] ? padding : "").append(cells.get(i));
      if (i < widths.length - 1) {
        text.append(numeric[i] ? "" : padding).append(GAP);
      }
    }
    endLine();
  }

  private static String show(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (value.equals("null")) {
      return "\"null\"";
    }
    if (value instanceof OffsetDateTime instant) {
      return new InstantDomain(instant.getOffset()).print(instant);
    }
    if (value instanceof UnknownCell unknown) {
      return Printable.escape(UnknownSpelling.of(unknown.label()));
    }
    String text = Printable.escape(ValueSpelling.text(value));
    return value instanceof LocalDateTime ? text.replace('T', ' ') : text;
  }
}
