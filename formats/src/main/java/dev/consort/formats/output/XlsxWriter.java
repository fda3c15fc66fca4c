package dev.consort.formats.output;

import dev.consort.formats.FormatException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a workbook of one sheet. Text is always a text cell, never a formula, and so is any number
 * or date that a spreadsheet would round.
 */
final class XlsxWriter implements RowWriter {
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int EXACT_DIGITS = 15;
  private static final int ROWS_HELD = 1000;

  /** What XML cannot hold, and the underscore of what would be mistaken for its escape. */
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4})");

  private final OutputStream out;
  private final Workbook workbook;
  private final Worksheet sheet;
  private int rows;

  XlsxWriter(OutputStream out, List<String> columns) {
    this.out = out;
    if (columns.size() > Worksheet.MAX_COLS) {
      throw tooLarge("a sheet holds at most " + Worksheet.MAX_COLS + " columns");
    }
    workbook = new Workbook(out, "Consort", null);
    sheet = workbook.newWorksheet("rows");
    sheet.freezePane(0, 1);
    for (int column = 0; column < columns.size(); column++) {
      sheet.width(column, 20);
    }
    write(columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    if (rows == Worksheet.MAX_ROWS) {
      throw tooLarge("a sheet holds at most " + Worksheet.MAX_ROWS + " rows");
    }
    for (int column = 0; column < row.size(); column++) {
      Object value = row.get(column);
      if (value != null) {
        set(column, value);
      }
    }
    if (++rows % ROWS_HELD == 0) {
      try {
        sheet.flush();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  /** Part of a workbook is of no use to anyone. */
  @Override
  public void flush() {}

  @Override
  public void close() {
    try {
      workbook.finish();
      out.flush();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void set(int column, Object value) {
    if (value instanceof Boolean truth) {
      sheet.value(rows, column, truth);
    } else if (value instanceof Float) {
      set(column, Double.valueOf(ValueSpelling.text(value)));
    } else if (value instanceof Number number && fits(number)) {
      sheet.value(rows, column, number);
    } else if (value instanceof LocalDate date && fits(date.atStartOfDay())) {
      sheet.value(rows, column, date);
      sheet.style(rows, column).format("yyyy-mm-dd").set();
    } else if (value instanceof LocalDateTime moment && fits(moment)) {
      sheet.value(rows, column, moment);
      sheet.style(rows, column).format("yyyy-mm-dd hh:mm:ss").set();
    } else {
      setText(column, ValueSpelling.text(value));
    }
  }

  private void setText(int column, String text) {
    if (text.length() > MAX_CELL_LENGTH) {
      throw tooLarge("a cell holds at most " + MAX_CELL_LENGTH + " characters");
    }
    String escaped =
        TO_ESCAPE
            .matcher(text)
            .replaceAll(match -> "_x%04X_".formatted((int) match.group().charAt(0)));
    // An inline string streams, but only a shared one keeps the spaces at its ends.
    if (text.strip().length() == text.length()) {
      sheet.inlineString(rows, column, escaped);
    } else {
      sheet.value(rows, column, escaped);
    }
  }

  private static boolean fits(Number number) {
    return number instanceof Double value
        ? Double.isFinite(value)
        : new BigDecimal(number.toString()).precision() <= EXACT_DIGITS;
  }

  private static boolean fits(LocalDateTime moment) {
    return moment.getYear() > 1900
        && moment.getYear() < 10_000
        && moment.equals(moment.withNano(0));
  }

  private FormatException tooLarge(String limit) {
    return new FormatException(limit, "xlsx output", rows + 1L, 0, "use the csv or json format");
  }
}
