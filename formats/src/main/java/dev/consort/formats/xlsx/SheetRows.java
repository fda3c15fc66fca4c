package dev.consort.formats.xlsx;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows that a sheet stores, which leave out most empty ones. */
public final class SheetRows {
  private static final int MAX_NUMBER_LENGTH = 400;

  private final Workbook workbook;
  private final WorkbookPart part;
  private int number;

  SheetRows(Workbook workbook, WorkbookPart part) {
    this.workbook = workbook;
    this.part = part;
  }

  /** The next row, or null at the end. */
  public @Nullable Row next() throws IOException {
    if (!part.find("row", 0)) {
      return null;
    }
    String written = part.attribute("r");
    number = written == null ? number + 1 : Integer.parseInt(written);
    List<@Nullable Cell> cells = new ArrayList<>();
    long length = 0;
    for (int within = part.depth(); part.find("c", within); ) {
      String address = part.attribute("r");
      int column = address == null ? cells.size() : Address.parse(address).column();
      Cell cell = cell();
      length += cell == null ? 0 : cell.text().length();
      if (column >= Address.MAX_COLUMNS || length > Workbook.MAX_TEXT_LENGTH) {
        throw part.fault("row " + number + " is larger than a sheet's can be");
      }
      while (cells.size() <= column) {
        cells.add(null);
      }
      cells.set(column, cell);
    }
    return new Row(number, cells);
  }

  private @Nullable Cell cell() throws IOException {
    String type = part.attribute("t", "n");
    NumberStyle style = workbook.style(Integer.parseInt(part.attribute("s", "0")));
    boolean isFormula = false;
    String value = null;
    int within = part.depth();
    for (String element = part.next(within); element != null; element = part.next(within)) {
      switch (element) {
        case "f" -> isFormula = true;
        case "v" -> value = part.text();
        case "is" -> value = part.richText();
        default -> {}
      }
    }
    if (isFormula && isPlaceholder(type, value)) {
      return new Cell(Cell.Kind.UNCALCULATED, "");
    }
    if (value == null || value.isEmpty()) {
      return null;
    }
    return switch (type) {
      case "n" -> style.cell(number(value), isFormula, workbook.countsFrom1904());
      case "s" -> workbook.sharedText(Integer.parseInt(value.strip()));
      case "str", "inlineStr" -> Cell.text(value);
      case "d" -> Cell.text(value.replaceFirst("T00:00:00(\\.0+)?Z?$", ""));
      case "b" -> new Cell(Cell.Kind.LITERAL, Boolean.toString(value.matches("\\s*(1|true)\\s*")));
      case "e" -> new Cell(Cell.Kind.ERROR, value);
      default -> throw part.fault("a cell in row " + number + " has an unknown type");
    };
  }

  /** Programs that write formulas cannot calculate them, and leave nothing or 0 for a result. */
  private boolean isPlaceholder(String type, @Nullable String value) {
    return value == null
        || (type.equals("n")
            && (value.isEmpty() || (value.equals("0") && workbook.awaitsCalculation())));
  }

  private BigDecimal number(String value) throws IOException {
    if (value.length() > MAX_NUMBER_LENGTH) {
      throw part.fault("a number in row " + number + " is too long");
    }
    return new BigDecimal(value.strip());
  }
}
