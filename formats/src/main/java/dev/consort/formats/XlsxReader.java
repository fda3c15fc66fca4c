package dev.consort.formats;

import static java.util.stream.Collectors.joining;

import dev.consort.formats.FormatException.Kind;
import dev.consort.formats.xlsx.Cell;
import dev.consort.formats.xlsx.MergedCells;
import dev.consort.formats.xlsx.Row;
import dev.consort.formats.xlsx.SheetRows;
import dev.consort.formats.xlsx.Workbook;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one sheet of a workbook: the one named, or else the first visible one that has the wanted
 * columns. An error's line and column are the sheet's row and column.
 */
final class XlsxReader implements RecordReader {
  /** A sheet whose rows have been read as far as its header or, without one, its first record. */
  private record Table(
      Workbook.Sheet sheet,
      SheetRows rest,
      Row top,
      WantedColumns.Layout layout,
      @Nullable SecondHeaders secondHeaders) {}

  private final String file;
  private final ReadOptions options;
  private final Table table;
  private final MergedCells merged;
  private final boolean[] literal;
  private Row row;
  private boolean repeat;

  XlsxReader(Input input, ReadOptions options, WantedColumns selection) {
    this.options = options;
    file = input.name();
    byte[] zipped = bytes(input);
    try {
      var workbook = new Workbook(zipped);
      table = findTable(workbook, selection);
      merged = workbook.mergedCells(table.sheet());
    } catch (IOException | IllegalArgumentException damage) {
      throw unreadable(file, damage);
    }
    literal = new boolean[table.layout().positions.length];
    row = table.top();
    repeat = !options.header();
  }

  @Override
  public List<String> columns() {
    return table.layout().names;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    try {
      do {
        Row following = repeat ? row : table.rest().next();
        repeat = false;
        if (following == null) {
          return null;
        }
        row = following;
        merged.pass(row);
      } while (row.isBlank());
    } catch (IOException | IllegalArgumentException damage) {
      throw unreadable(file, damage);
    }
    SecondHeaders secondHeaders = table.secondHeaders();
    if (secondHeaders != null) {
      Cell first = row.cell(table.layout().positions[0]);
      if (secondHeaders.suspects(first == null ? null : first.text())) {
        secondHeaders.check(row.texts(), row.number());
      }
    }
    @Nullable String[] record = new String[literal.length];
    for (int i = 0; i < record.length; i++) {
      Cell cell = cell(i);
      literal[i] = cell != null && cell.kind() == Cell.Kind.LITERAL;
      record[i] = cell == null ? null : text(i, cell);
    }
    return record;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(
        problem, file, row.number(), table.layout().positions[cell] + 1, help);
  }

  @Override
  public long line() {
    return row.number();
  }

  @Override
  public boolean isLiteral(int cell) {
    return literal[cell];
  }

  /** The workbook is in memory, and its file was closed when it had been read. */
  @Override
  public void close() {}

  /** A name merged over three rows is meant for each of them, but a total only once. */
  private @Nullable Cell cell(int index) {
    int column = table.layout().positions[index];
    Cell own = row.cell(column);
    Cell above = merged.over(row, column);
    if (above == null || above.equals(own)) {
      return own;
    }
    if (options.repeatsMerged() == null) {
      throw errorAt(
              index,
              "this cell is ambiguous: it is merged with the one above, so it could repeat %s or be empty"
                  .formatted(Printable.excerpt(above.text())),
              "set the option `merged` to \"repeat\" or \"once\"")
          .as(Kind.NEEDS_OPTION);
    }
    return options.repeatsMerged() ? above : null;
  }

  private @Nullable String text(int index, Cell cell) {
    if (cell.kind() == Cell.Kind.UNCALCULATED) {
      throw errorAt(
          index,
          "this formula has no saved value",
          "open the workbook in a spreadsheet, recalculate it and save it");
    }
    if (options.isNull(cell.text())) {
      return null;
    }
    if (cell.kind() == Cell.Kind.ERROR) {
      String error = Printable.excerpt(cell.text());
      throw errorAt(
              index,
              "this cell holds the error " + error + " in place of a value",
              "mend it; or if it means that there is no value, set the option `null` to " + error)
          .as(Kind.NEEDS_OPTION);
    }
    return cell.text();
  }

  static byte[] bytes(Input input) {
    try (InputStream in = input.open()) {
      byte[] zipped = in.readNBytes(Workbook.MAX_BYTES + 1);
      if (zipped.length == 0) {
        throw Records.empty(input.name());
      }
      return zipped;
    } catch (IOException failure) {
      throw FormatException.unreadable(input.name(), 0, failure);
    }
  }

  private Table findTable(Workbook workbook, WantedColumns selection) throws IOException {
    Header best = null;
    for (Workbook.Sheet sheet : candidates(file, workbook, options)) {
      SheetRows rows = workbook.rows(sheet);
      int above = 0;
      for (Row top = rows.next();
          top != null && above <= WantedColumns.MAX_TITLE_RECORDS;
          top = rows.next()) {
        if (top.isBlank() || top.number() < options.headerLine()) {
          continue;
        }
        if (!options.header()) {
          return new Table(sheet, rows, top, selection.byPosition(top.cells().size()), null);
        }
        var header = new Header(top.texts(), file, top.number());
        if (selection.isMetBy(header, above++ == 0 ? null : best, options)) {
          WantedColumns.Layout layout = selection.byName(header);
          return new Table(
              sheet, rows, top, layout, SecondHeaders.of(header, selection, layout, options, file));
        }
        if (options.headerLine() > 0 && top.number() > options.headerLine()) {
          break;
        }
        best = selection.closer(best, header);
      }
    }
    throw best == null ? selection.noHeader(file, options) : selection.whyNot(best);
  }

  static List<Workbook.Sheet> candidates(String file, Workbook workbook, ReadOptions options) {
    List<Workbook.Sheet> sheets = workbook.sheets();
    String name = options.sheet();
    List<Workbook.Sheet> candidates =
        sheets.stream()
            .filter(sheet -> name == null ? sheet.isVisible() : sheet.name().equalsIgnoreCase(name))
            .toList();
    if (candidates.isEmpty() && name != null) {
      throw new FormatException(
          "no sheet named " + Printable.excerpt(name),
          file,
          sheets.stream()
              .map(sheet -> Printable.excerpt(sheet.name()))
              .collect(joining(", ", "the workbook has ", "")));
    }
    return candidates;
  }

  static FormatException unreadable(String file, Exception cause) {
    var failure =
        cause instanceof Workbook.TooLarge
            ? new FormatException(
                "the workbook or its text is larger than the limit of %d MiB"
                    .formatted(Workbook.MAX_BYTES >> 20),
                file,
                "save the sheet as CSV")
            : new FormatException(
                    "not a readable xlsx workbook: " + cause.getMessage(),
                    file,
                    "save it as .xlsx without a password, or name its real format with the `format` option")
                .as(Kind.NEEDS_OPTION);
    failure.initCause(cause);
    return failure;
  }
}
